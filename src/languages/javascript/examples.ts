import type { Examples } from '../pack.js';

export const examples: Examples = {
  'no-eval': {
    fires: {
      'src/calc.js': [
        'const result = eval(userInput);',
        "const run = new Function('row', `return ${formula}`);",
        'window.eval(\n  "(" + text + ")",\n);',
        '(0, eval)(code);',
        'setTimeout(`open(${id})`, 100);',
        'vm.runInNewContext(req.body.script, {});',
        'new vm.Script(req.body.script).runInThisContext();',
      ],
    },
    lowered: {
      'src/compile.js': [
        "new Function('list', `for (const item of list) { if (${test}) return item; } throw new RangeError('none');`);",
      ],
      'test/calc.test.js': ['expect(eval(generated)).toBe(2);'],
      'src/Formula.svelte': [
        '<script>\n  export let formula;\n  $: total = eval(formula);\n</script>',
        "<script>\n  let formula = '';\n  $: total = eval(formula);\n</script>\n<input bind:value={formula} />",
      ],
    },
    silent: {
      'src/calc.js': [
        '// eval(text) would be unsafe\nconst hint = "never call eval(text)";',
        "const root = new Function('return this')();",
        "const probe = '1 + 1';\neval(probe);",
        'await redis.eval(script, 1, key);',
      ],
    },
  },
  'sql-concat': {
    fires: {
      'src/users.js': [
        'db.query("SELECT * FROM users WHERE id = " + id);',
        "const sql = `\n  SELECT * FROM users\n  WHERE name = '${name}'`;\nawait db.query(sql);",
        'const { sort } = req.query;\ndb.query(`SELECT * FROM users ORDER BY ${sort}`);',
        "let sql = 'SELECT * FROM users WHERE 1';\nif (name) sql += ` AND name = '${name}'`;\ndb.all(sql);",
        "db.query(`SELECT * FROM users WHERE name IN (${names.map((name) => `'${name}'`).join()})`);",
        'const text = (value) => `${value}`;\ndb.query(`SELECT * FROM users WHERE id = ${text(id)}`);',
        "knex('users').whereRaw(`name = '${name}'`);",
      ],
    },
    silent: {
      'src/users.js': [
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
      ],
    },
  },
  'shell-injection': {
    fires: {
      'src/files.js': [
        'exec(`ls ${dir}`);',
        "const cp = require('node:child_process');\nconst command = 'git log ' + branch;\ncp.execSync(command);",
        "spawn('convert', [name, 'out.png'], { shell: true });",
      ],
      'scripts/preview.js': ['exec(`git checkout ${req.query.branch}`);'],
    },
    lowered: {
      'scripts/release.js': ['execSync(`git tag ${version}`);'],
      'src/open.js': ['exec(`sudo -u ${process.env.SUDO_USER} open .`);'],
    },
    silent: {
      'src/files.js': [
        "execFile('ls', [dir]);",
        'pattern.exec(`${key}=${value}`);',
        "import { exec } from './database.js';\nexec(`VACUUM ${name}`);",
        'const stop = (pid) => execSync(`kill ${pid}`);',
        "['api', 'web'].forEach((name) => execSync(`npm test -w ${name}`));",
        'execSync(`du -s ${os.tmpdir()}`);',
        'const here = path.dirname(fileURLToPath(import.meta.url));\nexecSync(`du -s ${here}`);',
        "execSync(`node ${new URL('worker.js', import.meta.url).pathname} ${import.meta.dirname}`);",
      ],
    },
  },
  'tls-verification-off': {
    fires: {
      'src/client.js': [
        'const agent = new https.Agent({ rejectUnauthorized: false });',
        'const ssl = isDev ? false : { rejectUnauthorized: false };',
        "process.env['NODE_TLS_REJECT_UNAUTHORIZED'] = '0';",
      ],
    },
    lowered: { 'src/client.js': ['if (options.insecure) {\n  agent.rejectUnauthorized = false;\n}'] },
    silent: {
      'src/client.js': [
        "const hint = 'never set rejectUnauthorized: false';",
        'https.createServer({ requestCert: true, rejectUnauthorized: false });',
      ],
      'src/client.ts': ['interface Lenient { rejectUnauthorized: false }'],
    },
  },
  'unsafe-deserialization': {
    fires: { 'src/session.js': ["const serialize = require('node-serialize');\nserialize.unserialize(cookie);"] },
  },
  'focused-test': {
    fires: { 'test/cart.test.js': ["it.only('adds tax', () => {});", "fdescribe('cart', () => {});"] },
    silent: {
      'test/cart.test.js': [
        "it.skip('adds tax', () => {});",
        "const sample = `it.only('adds tax')`;",
        'const run = focus ? it.only : it;',
        "fit('cover', image);",
      ],
    },
  },
  'no-inner-html': {
    fires: {
      'src/view.js': [
        'title.innerHTML = `<b>${name}</b>`;',
        "list.insertAdjacentHTML('beforeend', row);",
        "$('#title').html('<b>' + name + '</b>');",
      ],
      'src/Post.tsx': ['const post = <div dangerouslySetInnerHTML={{ __html: body }} />;'],
    },
    silent: {
      'src/view.js': [
        "list.innerHTML = '';",
        'post.innerHTML = DOMPurify.sanitize(body);',
        'context.html(page);',
        'const markup = post.innerHTML;',
        "icon.innerHTML = open ? '&minus;' : '&plus;';",
        'total.innerHTML = `<b>${price.toFixed(2)}</b>`;',
      ],
    },
  },
  'empty-catch': {
    fires: { 'src/save.js': ['try {\n  save();\n} catch (error) {}'] },
    silent: {
      'src/save.js': ['try {\n  save();\n} catch {\n  // The cache is optional.\n}', "const sample = 'catch (e) {}';"],
    },
  },
  'debug-output': {
    fires: { 'src/cart.js': ["console.log('cart', cart);", 'debugger;'] },
    silent: {
      'src/cart.js': [
        "console.error('The cart could not be saved');",
        "const hint = 'console.log(cart)';",
        'export {\n  pause as debugger\n};',
      ],
      'src/status.js': ["console.log();\nconsole.log(chalk.green('Done'));"],
      'scripts/release.js': ["console.log('Released');"],
    },
  },
};
