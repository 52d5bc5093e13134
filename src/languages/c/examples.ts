import type { Examples } from '../pack.js';

/** Each piece of code becomes the body of a function. */
function inFunction(path: string, ...bodies: string[]) {
  const name = path.endsWith('.c') ? 'const char *name' : 'const std::string &name';
  return { [path]: bodies.map((body) => `void run(${name}, int id) {\n  ${body.replaceAll('\n', '\n  ')}\n}`) };
}

export const examples: Examples = {
  'no-eval': {
    fires: inFunction('src/calc.c', 'char code[99];\nrecv(client, code, 98, 0);\nluaL_dostring(lua, code);'),
    lowered: inFunction('src/calc.c', 'PyRun_SimpleString(name);'),
    silent: inFunction('src/calc.c', 'PyRun_SimpleString("import sys");'),
  },
  'sql-concat': {
    fires: {
      'src/schema.c': [
        'static void drop(char *kind) {\n  run(sqlite3_mprintf("DELETE FROM parts WHERE kind = \'%s\'", kind));\n}\nvoid reset(char *other) {\n  drop("index");\n  drop(other);\n}',
      ],
      ...inFunction(
        'src/users.c',
        'char sql[200];\nsnprintf(sql, sizeof(sql), "SELECT * FROM users WHERE name = \'%s\'", name);\nsqlite3_exec(db, sql, 0, 0, 0);',
        'char *sql = sqlite3_mprintf("DELETE FROM " TABLE " WHERE id = %" PRId64 " OR name = \'%s\'", id, name);',
        'char sql[200];\nstrcpy(sql, "SELECT * FROM users WHERE name = \'");\nstrcat(sql, name);\nstrcat(sql, "\'");\nmysql_query(db, sql);',
      ),
      ...inFunction(
        'src/users.cpp',
        'std::string sql = "SELECT * FROM users WHERE name = \'" + name + "\'";\nPQexec(db, sql.c_str());',
        'std::ostringstream sql;\nsql << "SELECT * FROM users";\nsql << " WHERE name = \'" << name << "\'";\nwork.exec(sql.str());',
        'query.exec(QString("SELECT * FROM users WHERE id = %1 OR name = \'%2\'").arg(id).arg(name));',
        'run(strf("DELETE FROM users WHERE name = \'%s\'", name.c_str()));',
        'auto sql = std::format(R"(SELECT * FROM users WHERE name = \'{}\')", name);',
      ),
    },
    lowered: inFunction(
      'src/users.cpp',
      'work.exec("DROP TABLE " + name);',
      'work.exec("SELECT 1 FROM sqlite_master WHERE name = \'" + name + "\'");',
      'QStringList ids = chosen();\nquery.exec(QString("DELETE FROM users WHERE id IN (%1)").arg(ids.join(",")));',
    ),
    silent: {
      'src/schema.c': [
        'static void drop(char *kind) {\n  run(sqlite3_mprintf("DELETE FROM parts WHERE kind = \'%s\'", kind));\n}\nvoid reset() {\n  drop("index");\n  drop("view");\n}',
      ],
      ...inFunction(
        'src/users.c',
        'char *sql = sqlite3_mprintf("SELECT * FROM users WHERE name = \'%q\' OR alias = %Q", name, name);',
        'sqlite3_prepare_v2(db, "SELECT * FROM users WHERE name = ?", -1, &statement, NULL);',
        'char sql[200];\nsprintf(sql, "SELECT * FROM users WHERE size = %zu LIMIT %lld", size, limit);\nPQexec(db, sql);',
        'char clean[99], sql[200];\nmysql_real_escape_string(db, clean, name, 40);\nsprintf(sql, "SELECT * FROM users WHERE name = \'%s\'", clean);',
      ),
      ...inFunction(
        'src/users.cpp',
        'sql << "name = \'" << name;\nsql.str("");\nsql << "DELETE FROM users WHERE kind = \'" << KIND_Guest << "\'";\nwork.exec(sql.str());',
        'work.exec("SELECT * FROM " TABLE " WHERE name = " + work.quote(name) + " LIMIT " + std::to_string(limit));',
      ),
    },
  },
  'shell-injection': {
    fires: {
      ...inFunction(
        'src/files.c',
        'char command[200];\nsnprintf(command, sizeof command, "ls %.*s", id, name);\nsystem(command);',
        'char *command;\nasprintf(&command, "ls %s", name);\nexecl("/bin/sh", "sh", "-c", command, NULL);',
        'char *command;\nasprintf(&command, "ls %s", name);\nchar *words[] = {"sh", "-c", command, NULL};\nexecvp(words[0], words);',
        'char command[200], *words[4];\nsprintf(command, "ls %s", name);\nwords[0] = "worker";\nwords[1] = "-c";\nwords[2] = command;\nposix_spawn(&pid, _PATH_BSHELL, 0, 0, words, environ);',
      ),
      ...inFunction(
        'src/files.cpp',
        'std::system(("ls " + name).c_str());',
        'QProcess::execute("/bin/sh", QStringList() << "-c" << QString("ls %1").arg(folder));',
        'QProcess shell;\nshell.setProgram(QStringLiteral("bash"));\nshell.setArguments({"-c", "ls " + folder});',
        'QProcess::startDetached("sh -c \\"ls " + folder + "\\"");',
      ),
      'src/shell.c': [
        '#define SHELL "/bin/sh"\nvoid list(char *name) {\n  execl(SHELL, SHELL, "-c", g_strdup_printf("ls %s", name), NULL);\n}',
      ],
    },
    lowered: inFunction('src/files.c', 'FILE *output = popen(name, "r");'),
    silent: inFunction(
      'src/files.c',
      'execlp("ls", "ls", name, NULL);',
      'char *words[] = {"gcc", "-c", name, NULL};\nexecvp(words[0], words);',
      'char command[40];\nsprintf(command, "kill %d", id);\nsystem(command);',
    ),
  },
  'tls-verification-off': {
    fires: {
      ...inFunction(
        'src/client.c',
        'curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);',
        'SSL_CTX_set_verify(context, SSL_VERIFY_NONE, NULL);',
      ),
      ...inFunction('src/client.cpp', 'stream.set_verify_mode(ssl::verify_none);'),
    },
    lowered: inFunction('src/client.c', 'if (options->insecure) curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 0L);'),
    silent: inFunction(
      'src/client.c',
      'SSL_CTX *context = SSL_CTX_new(TLS_server_method());\nSSL_CTX_set_verify(context, SSL_VERIFY_NONE, NULL);',
    ),
  },
  'empty-catch': {
    fires: inFunction('src/save.cpp', 'try { save(); } catch (...) {}'),
    silent: { 'src/save.cpp': ['File::~File() {\n  try { close(); } catch (...) {}\n}'] },
  },
  'debug-output': {
    fires: inFunction('src/cart.c', 'printf("DEBUG %s\\n", name);', 'printf("[DEBUG] %s", name);'),
    silent: inFunction('src/cart.c', 'printf("Hello, %s\\n", name);'),
  },
};
