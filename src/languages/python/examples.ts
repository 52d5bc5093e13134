import type { Examples } from '../pack.js';

export const examples: Examples = {
  'no-eval': {
    fires: { 'app/calc.py': ['def total(formula):\n    return eval(formula)', 'exec(request.form["code"], {})'] },
    lowered: { 'app/plugins.py': ['exec(compile(source, path, "exec"), namespace)'] },
    silent: { 'app/train.py': ['model.eval()\nframe.eval(formula)', 'def eval(tree):\n    return eval(tree.left)'] },
  },
  'sql-concat': {
    fires: {
      'app/users.py': [
        'cursor.execute(f"SELECT * FROM users WHERE id = {user_id}")',
        'users.filter(text(f"name = \'{name}\'"))',
        'FIND = "SELECT * FROM users WHERE name = \'%s\'"\ncursor.execute(FIND % name)',
        'sql = "SELECT * FROM users WHERE active"\nif name:\n    sql += " AND name = \'{}\'".format(name)\ncursor.execute(sql)',
      ],
    },
    lowered: {
      'app/schema.py': [
        'cursor.execute(f"SELECT count(*) FROM {table}")',
        'def newest(limit: int):\n    cursor.execute(f"SELECT * FROM users LIMIT {limit}")',
        'def limited(inner, last):\n    return f"SELECT * FROM ({inner}) WHERE rownum <= {last}"',
        'def update(table, value):\n    return f"UPDATE {quote(table)} SET total = {render(value)}"',
        'cursor.execute(f"DELETE FROM users WHERE id IN (SELECT id FROM bans WHERE expired AND {extra})")',
        'cursor.execute(f"SELECT name FROM tables WHERE owner = \'{config.schema}\'")',
      ],
    },
    silent: {
      'app/users.py': [
        'cursor.execute("SELECT * FROM users WHERE id = %s", (user_id,))',
        'cursor.execute(f"DELETE FROM {self.table} WHERE id = %s", (key,))',
        'by = COLUMNS.get(request.args["by"], "id")\ncursor.execute(f"SELECT * FROM users ORDER BY {by}")',
        'cursor.execute(f"DELETE FROM visits WHERE day < \'{cutoff.isoformat()}\'")',
        'listed = ",".join(str(int(each)) for each in ids)\ncursor.execute(f"DELETE FROM users WHERE id IN ({listed})")',
        'assert "DELETE FROM users WHERE name = \'%s\'" % name in log',
        'listed = ", ".join(f":id{n}" for n in range(len(ids)))\ncursor.execute(f"DELETE FROM users WHERE id IN ({listed})", ids)',
        'for table in ("users", "teams"):\n    cursor.execute(f"DELETE FROM {table}")',
      ],
    },
  },
  'shell-injection': {
    fires: {
      'app/files.py': [
        'os.system("ping -c 1 " + host)',
        'from subprocess import run\nrun(f"tar xf {name}", shell=True)',
        'command = ["bash", "-c", f"tar xf {name}"]\nsubprocess.run(args=command)',
      ],
    },
    lowered: { 'app/hooks.py': ['def run_hook(command):\n    subprocess.run(command, shell=True)'] },
    silent: {
      'app/files.py': [
        'subprocess.run(["ls", folder])',
        'os.system("ls " + shlex.quote(folder))',
        'command = shlex.join(words)\nos.system(f"{command} | tee log")',
        'os.system(f"make -C {Path(__file__).parent}")',
        'with tempfile.TemporaryDirectory() as folder:\n    os.system(f"ls {folder}")',
      ],
    },
  },
  'tls-verification-off': {
    fires: {
      'app/client.py': [
        'requests.get(url, verify=False)',
        'context.verify_mode = ssl.CERT_NONE',
        'await session.get(url, ssl=False)',
      ],
    },
    lowered: { 'app/client.py': ['if settings.DEBUG:\n    session.verify = False'] },
    silent: { 'app/client.py': ['def load(path, verify=False):\n    return archive.open(path, verify=False)'] },
  },
  'unsafe-deserialization': {
    fires: {
      'app/session.py': [
        'cart = pickle.loads(request.data)',
        'settings = yaml.load(text)',
        'answer = requests.get(url)\nmodel = pickle.loads(answer.content)',
      ],
    },
    lowered: {
      'app/cache.py': [
        'with open(path, "rb") as cached:\n    model = pickle.load(cached)',
        'cached = cache.get(request.args["id"])\ncart = pickle.loads(cached)',
      ],
    },
    silent: {
      'app/session.py': [
        'settings = yaml.load(text, Loader=yaml.SafeLoader)',
        'from ruamel.yaml import YAML\nyaml = YAML()\nsettings = yaml.load(text)',
        'copy = pickle.loads(pickle.dumps(cart))',
      ],
    },
  },
  'no-inner-html': {
    fires: { 'app/views.py': ['mark_safe(f"<b>{name}</b>")', 'Markup(f"<b>{name}</b>")'] },
    silent: {
      'app/views.py': [
        'if isinstance(title, SafeData):\n    title = mark_safe(title.title())',
        'mark_safe("".join(format_html("<li>{}</li>", item) for item in items))',
        'label = _("Select all")\nmark_safe(f"<b>{label}</b>")',
        'def banner():\n    return "<hr>"\n\nsafe = mark_safe(banner)',
      ],
    },
  },
  'empty-catch': {
    fires: { 'app/save.py': ['try:\n    save()\nexcept Exception:\n    pass'] },
    silent: { 'app/save.py': ['try:\n    os.remove(path)\nexcept FileNotFoundError:\n    pass'] },
  },
  'debug-output': {
    fires: { 'app/cart.py': ['print(cart)', 'def show(cart):\n    breakpoint()'] },
    silent: {
      'app/cart.py': ['if __name__ == "__main__":\n    print(total())', 'def print_receipt(cart):\n    print(cart)'],
    },
  },
};
