import { expect, jest, test } from '@jest/globals';
import { addedFile, makeChange } from '../../support/builders.js';
import { adding, rulesOn, summarise } from './review.js';

// How values are followed through variables, formats and imports. Each rule's own file holds its plainer examples.

async function reported(path, code) {
  const { findings } = await rulesOn(adding(path, code));
  return findings.map(({ rule, severity }) => `${rule} ${severity}`);
}

const FIND = 'SELECT * FROM users WHERE';

test.each([
  ['a.ts', `const query = "${FIND} id = " + id;`],
  ['a.ts', `db.run(\`INSERT INTO logs (a, b) VALUES (\${a}, \${b})\`)`],
  ['a.ts', `db.query({ text: \`${FIND} id IN (\${ids.join(',')})\` })`],
  ['a.ts', `db.query(\`${FIND} name LIKE '%\${query}%'\`)`],
  ['a.ts', `db.query(\`\n  -- by id\n  ${FIND} id = \${id}\`)`],
  ['a.ts', `db.query("${FIND} size = " + req.query.size)`],
  ['a.ts', `let sql = '${FIND} id = ';\nsql = sql + id;\ndb.query(sql)`],
  ['a.ts', `const tests = [];\ntests.push(\`name = '\${name}'\`);\ndb.query('${FIND} ' + tests.join(' AND '))`],
  ['a.py', `cursor.execute("${FIND} a = '%(a)s'" % {"a": a})`],
  ['a.py', `session.execute(text("${FIND} a = {a}".format(a=a)))`],
  ['a.py', `def find(key: str):\n    cursor.execute(\n        "${FIND} "\n        f"id = {key}"\n    )`],
  ['a.go', `const find = "${FIND} id = "\nfunc f(id string) { db.QueryRowContext(r.Context(), find+id) }`],
  ['a.go', `func f() { db.Query("${FIND} id = " + c.Param("id")) }`],
  ['A.java', `void f() { st.execute(String.format("${FIND} a = '%s'", request.getParameter("a"))); }`],
  ['a.go', `func f() { db.Query("${FIND} a ORDER BY " + c.Query("by")) }`],
  ['A.java', `void f(@RequestParam String by) { jdbc.query("${FIND} a ORDER BY " + by); }`],
  ['a.ts', `const by = other.includes(req.query.by) ? req.query.by : 'id';\ndb.query('${FIND} a ORDER BY ' + by)`],
  ['a.ts', `const tests = ['1'];\ntests[1] = \`name = '\${name}'\`;\ndb.query('${FIND} ' + tests.join(' AND '))`],
  ['a.ts', `class A { f(@Query('by') by: string) { db.query('${FIND} a ORDER BY ' + by); } }`],
  ['a.ts', `db.query(\`${FIND} hint = '\${placeholder}'\`)`],
  ['a.ts', `db.query("SELECT * FROM a JOIN b ON b.owner = '" + owner + "'")`],
  ['a.py', `cursor.execute("${FIND} a ORDER BY " + ",".join(by for by in request.args.getlist("by")))`],
  ['a.py', `cursor.execute(f"EXEC find_user @name = '{name}'")`],
  ['a.go', `import "acme.io/user"\nfunc f(user user.User) { db.Query("${FIND} a = " + user.Name) }`],
  ['A.java', `void f() { db.query("${FIND} a IN (" + String.join(",", loadList()) + ")"); }`],
  [
    'A.java',
    `void f(String a) { var all = new ArrayList<String>(); all.add(a); db.query("${FIND} a IN (" + String.join(",", all) + ")"); }`,
  ],
  ['a.ts', "knex('users').orderByRaw(req.query.by)"],
  ['A.java', 'void f(String name) { em.createQuery("FROM User u WHERE u.name = " + name); }'],
])('a value reaches the query in %s: %s', async (path, code) => {
  expect(await reported(path, code)).toEqual(['sql-concat major']);
});

test.each([
  ['a.ts', `db.query(\`${FIND} a ORDER BY a \${down ? 'DESC' : 'ASC'} LIMIT \${Number(limit)}\`)`],
  ['a.ts', `const sorts = { a: 'a' };\ndb.query(\`${FIND} a ORDER BY \${sorts[req.query.sort] ?? 'id'}\`)`],
  ['a.ts', `let sql = '${FIND} 1';\nif (a) sql += \` AND a = $\${values.push(a)}\`;\ndb.query(sql, values)`],
  ['a.py', `cursor.execute("${FIND} id IN (%s)" % ",".join("?" * len(ids)), ids)`],
  ['a.py', `cursor.execute(sql.SQL("${FIND} a = {}").format(sql.Literal(a)))`],
  ['a.go', `func f() { db.Query("${FIND} " + active) }\nconst active = "active"`],
  ['A.java', `class A { void f() { c.prepareStatement("${FIND} " + active); } final String active = "active"; }`],
  ['a.ts', `db.query(\`${FIND} a LIMIT \${+req.query.limit}\`)`],
  ['a.py', `cursor.execute(f"${FIND} a LIMIT {request.args.get('n', type=int)} OFFSET {page * 10}")`],
  ['a.go', `import "acme.io/user"\nfunc f() { db.Query("${FIND} a = " + string(user.Active)) }`],
  ['A.java', `void f() { st.execute("${FIND} a = '" + Status.ACTIVE.name() + "' LIMIT " + page.getPageSize()); }`],
  ['a.js', "let code = read();\ncode = '1';\neval(code);"],
  ['a.py', `slots = list()\nslots.append("?")\ncursor.execute("${FIND} a IN (" + ",".join(slots) + ")")`],
  ['a.js', 'function exec(text) {}\nexec(`ls ${dir}`);'],
])('nothing unknown gets there in %s: %s', async (path, code) => {
  expect(await reported(path, code)).toEqual([]);
});

test.each([
  "let code = '1';\nif (custom) code = read();\neval(code);",
  "let code = read();\nif (plain) code = '1';\neval(code);",
  "let code = '1';\nfunction run() { eval(code); }\nfunction set(text) { code = text; }",
  "const code = '1';\nfunction run(code) { eval(code); }",
])('a name that is not always constant: %s', async (code) => {
  expect(await reported('a.js', code)).toEqual(['no-eval major']);
});

test.each([
  ['a.js', "import { exec as run } from 'node:child_process';\nrun(`ls ${dir}`);"],
  ['a.js', "const child = require('child_process');\nchild.exec('ls ' + dir);"],
  ['a.js', "const run = util.promisify(require('child_process').exec);\nawait run(`ls ${dir}`);"],
  ['a.py', 'import subprocess as sp\nsp.check_output("ls %s" % folder, shell=True)'],
])('a shell under another name in %s: %s', async (path, code) => {
  expect(await reported(path, code)).toEqual(['shell-injection major']);
});

test('a file that takes too long to judge keeps its blockers so far, and the others are reviewed', async () => {
  // A clock that jumps at every look, so that the outcome does not depend on the machine.
  let looks = 0;
  const clock = jest.spyOn(Date, 'now').mockImplementation(() => 30 * ++looks);
  const query = `st.execute("${FIND} a = " + x);\n`;
  const deep = `class A { void e() { engine.eval(code); }\nvoid f() { ${query.repeat(200)} } }`;
  const change = makeChange([addedFile('Deep.java', deep), addedFile('a.js', 'eval(x);')]);
  const { findings, ledger } = await rulesOn(change).finally(() => clock.mockRestore());
  const evals = findings.filter(({ rule }) => rule === 'no-eval');
  expect(evals.map(({ path, severity }) => `${path} ${severity}`).sort()).toEqual(['Deep.java major', 'a.js major']);
  expect(ledger.gaps('Deep.java')[0]).toMatchObject({ reason: 'too slow to analyse' });
  expect(ledger.gaps('a.js')).toEqual([]);
});

test.each([
  ['sql-concat', `db.execute(f"DELETE FROM parts WHERE kind = '{unquote(kind)}'")`],
  ['shell-injection', 'os.system("rm " + html.unescape(kind))'],
])('%s does not take a function that undoes escaping for one that escapes', async (rule, code) => {
  expect(await summarise(adding('app/a.py', `def drop(kind):\n    ${code}`))).toEqual([`${rule} major app/a.py:2`]);
});
