import type { Examples } from '../pack.js';

/** Each piece of code becomes the body of a function. */
const inFunction = (path: string, ...bodies: string[]) => ({
  [path]: bodies.map((body) => `fn run(name: &str, id: i64) {\n  ${body.replaceAll('\n', '\n  ')}\n}`),
});

export const examples: Examples = {
  'no-eval': {
    fires: { 'src/calc.rs': ['fn total(Json(formula): Json<String>) {\n  py.eval(&formula, None, None);\n}'] },
    lowered: inFunction('src/calc.rs', 'lua.load(name).exec();', 'engine.eval::<i64>(name);'),
    silent: inFunction('src/calc.rs', 'lua.load("return 1").exec();'),
  },
  'sql-concat': {
    fires: {
      ...inFunction(
        'src/users.rs',
        'sqlx::query(&format!("SELECT * FROM users WHERE name = \'{name}\'"));',
        'let sql = format!(r#"SELECT * FROM users WHERE name = \'{}\'"#, name.trim());\nsqlx::query_as::<_, User>(&sql);',
        "let mut sql = String::from(\"SELECT * FROM users WHERE name = '\");\nsql.push_str(name);\nsql.push('\\'');\nconn.prepare(&sql);",
        'let mut sql = String::new();\nwrite!(sql, "DELETE FROM users WHERE name = \'{who}\'", who = name);\nconn.execute(&sql, []);',
        'diesel::sql_query("SELECT * FROM users WHERE name = \'".to_owned() + name + "\'");',
        'let mut query = QueryBuilder::new("SELECT * FROM users WHERE name = ");\nquery.push(name);\nquery.build();',
      ),
      'src/routes.rs': [
        'async fn list(Path(sort): Path<String>) {\n  sqlx::query(&format!("SELECT * FROM users ORDER BY {sort}"));\n}',
      ],
    },
    lowered: inFunction('src/users.rs', 'conn.execute(&format!("DROP TABLE {name}"), []);'),
    silent: inFunction(
      'src/users.rs',
      'sqlx::query("SELECT * FROM users WHERE name = $1").bind(name);',
      'sqlx::query!("SELECT * FROM users WHERE name = $1", name);',
      'conn.execute(&format!("DELETE FROM {TABLE} WHERE id = {id} AND name = ?1"), params![name]);',
      'let slots = vec!["?"; names.len()].join(",");\nconn.prepare(&format!("DELETE FROM users WHERE name IN ({slots})"));',
      'let by = match name { "age" => "age", _ => "id" };\nconn.prepare(&format!("SELECT * FROM users ORDER BY {by}"));',
      'let mut query = QueryBuilder::new("SELECT * FROM users WHERE name = ");\nquery.push_bind(name);\nquery.build();',
    ),
  },
  'shell-injection': {
    fires: inFunction(
      'src/files.rs',
      'Command::new("sh").arg("-c").arg(format!("ls {name}")).output();',
      'let mut shell = std::process::Command::new("cmd");\nshell.args(&["/C", &format!("dir {}", name)]);',
    ),
    lowered: inFunction('src/files.rs', 'Command::new("sh").args(["-c", name]).status();'),
    silent: inFunction(
      'src/files.rs',
      'Command::new("ls").arg(name).output();',
      'Command::new("sh").args(["-c", "ls \\"$1\\"", "sh", name]).output();',
    ),
  },
  'tls-verification-off': {
    fires: inFunction(
      'src/client.rs',
      'Client::builder().danger_accept_invalid_certs(true).build();',
      'connector.set_verify(SslVerifyMode::NONE);',
      'config.dangerous().set_certificate_verifier(Arc::new(NoVerifier));',
    ),
    lowered: inFunction('src/client.rs', 'if options.insecure {\n  builder.danger_accept_invalid_certs(true);\n}'),
    silent: inFunction('src/client.rs', 'builder.danger_accept_invalid_certs(options.insecure);'),
  },
  'empty-catch': {
    fires: inFunction('src/save.rs', 'match save() {\n  Ok(size) => count(size),\n  Err(_) => {}\n}'),
    silent: inFunction('src/save.rs', 'match next() {\n  Ok(job) => start(job),\n  Err(Empty) => {}\n}'),
  },
  'debug-output': {
    fires: inFunction('src/cart.rs', 'dbg!(name);', 'println!("{:?}", name);', 'eprintln!("DEBUG {}", name);'),
    silent: {
      'src/cart.rs': [
        'fn greet(name: &str) {\n  println!("Hello, {name}");\n}',
        '#[cfg(test)]\nmod tests {\n  fn check(cart: Cart) {\n    dbg!(cart);\n  }\n}',
      ],
    },
  },
};
