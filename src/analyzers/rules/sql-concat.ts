import type { Node } from 'web-tree-sitter';
import { asCall, asMember, type Call, calleeText, callNamedBy, callTaking } from '../../languages/calls.js';
import { anyOf } from '../../languages/matches.js';
import { ancestorsOf, closest, field, isString, lineOf, operandsOf } from '../../languages/nodes.js';
import type { SourceFile } from '../../languages/source-file.js';
import { isValue, outline, type Part, partsOf, type Value } from '../../languages/strings.js';
import { examplesIn, type Hit, TREE_LANGUAGES, type TreeRule } from './rule.js';
import { isCondition, isStatement, placeValues } from './sql-text.js';
import { doubtAbout, hitOn, isCleanedBy, isSetting, isUserInput, originText } from './values.js';

const RUNS_SQL =
  /\b(query(Row|For[A-Z]\w*|RawUnsafe)?x?|exec(ute)?(many|script|Query|Update|SQL|RawUnsafe)?|prepare(Statement|Call)?|create(Native|SQL)?Query|raw(Query)?|(and|or)?where(Raw)?|having(Raw)?|read_sql(_query)?|fetch(row|val)|addBatch|unsafe)(Context)?\s*\(/;
/** Names so common that they count only on a database. */
const RUNS_ON_DATABASE =
  /\b(?=[a-z]{3,11}\()(?<=(db|database|conn|connection|tx|jdbc|template)\.)(all|get|run|each|fetch|(batch)?update|select|any|one|many|none)\(/;
const TAKES_FRAGMENT = /\b(text|RawSQL|(order|group)ByRaw)\(/;
const SQL_IN_STRING = /["'`]\s{0,40}(select\s|insert\s+into\s|update\s+\S{1,80}(\s\w{1,30})?\s+set\s|delete\s+from\s)/;
const CANDIDATES = anyOf([RUNS_SQL, RUNS_ON_DATABASE, TAKES_FRAGMENT, SQL_IN_STRING], 'gi');
const HAS_SQL = anyOf(
  [
    SQL_IN_STRING,
    /["'`]\s{0,40}((insert|replace|merge)\s+(\w+ ){0,2}into\s|update ["'`]|with\s\w+\sas|call\s\w+\(|exec(ute)?\s[\w.]+\s@|from\s\w+\s(\w+\s)?where\s)/,
    /["'`]\s{0,40}(create|drop|alter|truncate)\s+(table|index|view|schema|database|user|role)\s/,
    /(--.{0,200}\n|\*\/)\s{0,40}(select|insert|update|delete\s+from)\s/,
    /(where|having)(raw)?\s*\(|ByRaw\(|RawSQL\(|(filter|and_|or_)\(\s*text\(/,
  ],
  'i',
);

const ESCAPES = /escape|quote|sanitiz|literal|identifier|placeholder|^parameter(ize)?$|bind|\bqn$|mogrify/i;
const PLACEHOLDERS = /placeholder|\b(marks|qmarks|binds?)\b|['"`][(, ]*(\?|%s|\$|:)/i;
const GIVES_PLACEHOLDER = /(=>|return) (f?['"`][$:@]\w{0,20}(\$?\{|['"] ?\+)(?<!`\$\{)|['"](\?|%s)['"])/;
const NAMES_SQL = /(sql|clause|expr|expression|column|col|field|table|subquery|condition)s?(_?name)?\W*$/i;
const ONLY_SHOWS = /\blog(ger|ging)?\b|print|debug|\binfo|warn|error|exception|assert|expect|trace|fatal/i;
const JOINS_TEXT = /^(binary_expression|binary_operator|concatenated_string|parenthesized_expression)$/;

const OWN_FIELD = /^(this|self|cls)\.|\._meta\./;

const NOT_DATA =
  'The value is a name or a piece of SQL, which a parameter cannot stand for. Make sure that it comes from a fixed list.';

const COMPILES_SQL = 'This looks like part of a query builder. Make sure that it escapes the value.';

/** By its name or its text, or as the result of one of the file's own functions that numbers parameters. */
function isPlaceholder(value: Value, file: SourceFile): boolean {
  if (PLACEHOLDERS.test(`${value.node.text} ${originText(value)}`)) return true;
  const callee = field(value.origin, 'function');
  const helpers = callee?.type === 'identifier' ? file.bindingsOf(callee) : [];
  return helpers.some(({ name }) => GIVES_PLACEHOLDER.test(name.parent?.text.slice(0, 400) ?? ''));
}

function judge(parts: Part[], file: SourceFile, sink: Node | undefined): Hit | undefined {
  const all = placeValues(parts);
  const placed = all.filter(
    ({ value, position }) => !isCleanedBy(ESCAPES, value) && (position === 'string' || !isPlaceholder(value, file)),
  );
  const risky = placed.filter(
    ({ value, position }) =>
      position === 'string' ||
      (position === 'operand' && !NAMES_SQL.test(value.node.text.slice(-80))) ||
      isUserInput(value, file),
  );
  const hit = (values: Value[], doubt?: string) => {
    const [first] = values;
    if (!first) return undefined;
    // Anchored on a value, so that the place where the query is built and the place where it runs give one finding.
    const found = hitOn(first.node, file, values, parts, doubt);
    return sink ? { ...found, lines: [...found.lines, lineOf(sink)] } : found;
  };
  const values = risky.map(({ value }) => value);
  const names = placed.map(({ value }) => value).filter((value) => !values.includes(value));
  if (values.length === 0) {
    const isConfigured = (value: Value) => isSetting(value) || OWN_FIELD.test(originText(value));
    return (
      sink &&
      hit(
        names.filter((value) => !isConfigured(value)),
        NOT_DATA,
      )
    );
  }
  const buildsStructure = all.some(({ value, position }) => position === 'structure' && isCleanedBy(ESCAPES, value));
  const isCompiler =
    !sink && (names.length > 0 || buildsStructure) && !values.some((value) => isUserInput(value, file));
  return hit(values, isCompiler ? COMPILES_SQL : doubtAbout(values, file));
}

/** The whole expression that builds a string around this literal. */
function builderAround(literal: Node): Node {
  let builder = literal;
  for (const ancestor of ancestorsOf(literal)) {
    if (asMember(ancestor) || ancestor.type === 'argument_list' || ancestor.type === 'arguments') continue;
    const formats = /^(format|formatted|Sprintf|concat)$/.test(asCall(ancestor)?.name ?? '');
    if (!formats && !JOINS_TEXT.test(ancestor.type)) break;
    builder = ancestor;
  }
  return builder;
}

/** A query that is built here and run somewhere that the file does not show. */
function checkLiteral(leaf: Node, file: SourceFile): Hit | undefined {
  const literal = closest(leaf, isString);
  const isTagged = literal?.parent?.type === 'call_expression' || /^r?t/i.test(literal?.firstChild?.text ?? '');
  if (!literal || isTagged) return undefined;
  const builder = builderAround(literal);
  const taker = callTaking(builder);
  if (taker ? ONLY_SHOWS.test(calleeText(taker)) : builder.parent?.type === 'comparison_operator') return undefined;
  const parts = partsOf(builder, file);
  const isSentence = /^\s*[A-Z][a-z]/.test(outline(parts, ''));
  return isStatement(parts) && !isSentence ? judge(parts, file, undefined) : undefined;
}

/** Looks through `text(…)` and `{ text: … }`, which only carry the SQL. */
function unwrapped(argument: Node): Node {
  const call = asCall(argument);
  if (call?.args[0] && /^(text|SQL)$/.test(call.name)) return call.args[0];
  const entry = operandsOf(argument).find((pair) => /^(text|sql)$/.test(field(pair, 'key')?.text ?? ''));
  return field(entry, 'value') ?? argument;
}

function isSql(call: Call, parts: Part[], file: SourceFile): boolean {
  if (call.name.endsWith('ByRaw')) return parts.filter(isValue).some((value) => isUserInput(value, file));
  if (/where|having/i.test(call.name)) return isCondition(parts);
  const takesCondition =
    file.language === 'python' && /^(sqlalchemy\.[\w.]*)?text$|RawSQL$/.test(file.qualifiedName(call));
  return isStatement(parts) || (takesCondition && isCondition(parts));
}

export const sqlConcat: TreeRule = {
  id: 'sql-concat',
  severity: 'major',
  title: 'SQL is built from a non-constant value',
  rationale: 'A value that is pasted into a query can change what the query does, and so read or destroy other data.',
  advice: 'Put a placeholder in the SQL and pass the value as a bound parameter.',
  languages: TREE_LANGUAGES,
  relaxedInTests: true,
  reach: 60,
  candidates: { javascript: CANDIDATES, python: CANDIDATES, go: CANDIDATES, java: CANDIDATES },
  requires: HAS_SQL,
  check(leaf, file, match) {
    if (!match.text.endsWith('(')) return checkLiteral(leaf, file);
    const call = callNamedBy(leaf);
    // Go passes a context or a destination first.
    const argument = call?.args.find(
      (each) => file.language !== 'go' || !/ctx|context|^&/i.test(each.text.slice(0, 12)) || isString(each),
    );
    if (!call || !argument || (call.args[0]?.type === 'object' && /where/i.test(call.name))) return undefined;
    const parts = partsOf(unwrapped(argument), file);
    return isSql(call, parts, file) ? judge(parts, file, leaf) : undefined;
  },
  examples: {
    fires: [
      ...examplesIn(
        'src/users.js',
        'db.query("SELECT * FROM users WHERE id = " + id);',
        "const sql = `\n  SELECT * FROM users\n  WHERE name = '${name}'`;\nawait db.query(sql);",
        'const { sort } = req.query;\ndb.query(`SELECT * FROM users ORDER BY ${sort}`);',
        "let sql = 'SELECT * FROM users WHERE 1';\nif (name) sql += ` AND name = '${name}'`;\ndb.all(sql);",
        "db.query(`SELECT * FROM users WHERE name IN (${names.map((name) => `'${name}'`).join()})`);",
        'const text = (value) => `${value}`;\ndb.query(`SELECT * FROM users WHERE id = ${text(id)}`);',
        "knex('users').whereRaw(`name = '${name}'`);",
      ),
      ...examplesIn(
        'app/users.py',
        'cursor.execute(f"SELECT * FROM users WHERE id = {user_id}")',
        'users.filter(text(f"name = \'{name}\'"))',
        'FIND = "SELECT * FROM users WHERE name = \'%s\'"\ncursor.execute(FIND % name)',
        'sql = "SELECT * FROM users WHERE active"\nif name:\n    sql += " AND name = \'{}\'".format(name)\ncursor.execute(sql)',
      ),
      ...examplesIn(
        'store/users.go',
        'func find(name string) {\n\tdb.Query(fmt.Sprintf("SELECT * FROM users WHERE name = \'%s\'", name))\n}',
      ),
      ...examplesIn(
        'src/Users.java',
        'void find(String name) {\n  StringBuilder sql = new StringBuilder("SELECT * FROM users");\n  sql.append(" WHERE name = \'").append(name).append("\'");\n  statement.executeQuery(sql.toString());\n}',
      ),
    ],
    lowered: examplesIn(
      'app/schema.py',
      'cursor.execute(f"SELECT count(*) FROM {table}")',
      'def newest(limit: int):\n    cursor.execute(f"SELECT * FROM users LIMIT {limit}")',
      'def limited(inner, last):\n    return f"SELECT * FROM ({inner}) WHERE rownum <= {last}"',
      'def update(table, value):\n    return f"UPDATE {quote(table)} SET total = {render(value)}"',
      'cursor.execute(f"DELETE FROM users WHERE id IN (SELECT id FROM bans WHERE expired AND {extra})")',
      'cursor.execute(f"SELECT name FROM tables WHERE owner = \'{config.schema}\'")',
    ),
    silent: [
      ...examplesIn(
        'src/users.js',
        'await db.query(sql`SELECT * FROM users WHERE id = ${id}`);',
        "const table = 'users';\ndb.query(`SELECT * FROM ${table} WHERE id = $1`, [id]);",
        "db.query(`SELECT * FROM users WHERE id IN (${ids.map(() => '?').join(', ')})`, ids);",
        'db.query("SELECT * FROM users WHERE name = " + db.escape(name));',
        'alert("Select a file from \'" + folder + "\'");',
        'const hint = `Select one from the list where x = ${x}`;',
        "db.query(`SELECT * FROM users WHERE status = '${Status.Active}'`);",
        "const by = ['name', 'age'].includes(req.query.by) ? req.query.by : 'id';\ndb.query(`SELECT * FROM users ORDER BY ${by}`);",
        'db.query(`SELECT * FROM users LIMIT ${Math.min(Number(req.query.limit), 100)}`);',
        'db.query(`DELETE FROM users WHERE id IN (${req.body.ids.map(Number).join()})`);',
        'const add = (value) => `$${values.push(value)}`;\ndb.query(`SELECT * FROM users WHERE name = ${add(name)}`, values);',
        'log.debug("SELECT * FROM users WHERE id = " + id);',
      ),
      ...examplesIn(
        'app/users.py',
        'cursor.execute("SELECT * FROM users WHERE id = %s", (user_id,))',
        'cursor.execute(f"DELETE FROM {self.table} WHERE id = %s", (key,))',
        'by = COLUMNS.get(request.args["by"], "id")\ncursor.execute(f"SELECT * FROM users ORDER BY {by}")',
        'cursor.execute(f"DELETE FROM visits WHERE day < \'{cutoff.isoformat()}\'")',
        'listed = ",".join(str(int(each)) for each in ids)\ncursor.execute(f"DELETE FROM users WHERE id IN ({listed})")',
        'assert "DELETE FROM users WHERE name = \'%s\'" % name in log',
        'listed = ", ".join(f":id{n}" for n in range(len(ids)))\ncursor.execute(f"DELETE FROM users WHERE id IN ({listed})", ids)',
        'for table in ("users", "teams"):\n    cursor.execute(f"DELETE FROM {table}")',
      ),
      ...examplesIn(
        'store/users.go',
        'func page(n int) {\n\tdb.Query(fmt.Sprintf("SELECT * FROM users LIMIT %d", n))\n}',
        'func active() {\n\tdb.Query("SELECT * FROM users WHERE status = \'" + StatusActive + "\'")\n}',
        'func some(ids []any) {\n\tps := make([]string, len(ids))\n\tfor i := range ids {\n\t\tps[i] = fmt.Sprintf("$%d", i+1)\n\t}\n\tdb.Query("SELECT * FROM users WHERE id IN ("+strings.Join(ps, ",")+")", ids...)\n}',
      ),
    ],
  },
};
