import type { Examples } from '../pack.js';

const inPhp = (path: string, ...codes: string[]) => ({ [path]: codes.map((code) => `<?php\n${code}`) });

export const examples: Examples = {
  'no-eval': {
    fires: inPhp(
      'src/Calc.php',
      'eval($_GET["code"]);',
      'function total($formula) {\n  return eval("return $formula;");\n}',
    ),
    lowered: inPhp('src/Calc.php', 'eval("?>" . file_get_contents($path));'),
    silent: inPhp(
      'src/Calc.php',
      '$redis->eval($script);',
      'eval("return 1;");',
      '// eval($code) would be unsafe\n# eval($code)\n?>\n<p>eval($code)</p>',
    ),
  },
  'sql-concat': {
    fires: inPhp(
      'src/Users.php',
      '$db->query("SELECT * FROM users WHERE name = \'$name\'");',
      '$id = $_GET[\'id\'];\n$sql = "SELECT * FROM users WHERE id = " . $id;\nmysqli_query($link, $sql);',
      'User::whereRaw("name = \'{$user->name}\'");',
      "DB::table('users')->orderByRaw($request->input('sort'));",
      "$sql = <<<SQL\n  SELECT *\n  FROM users\n  WHERE name = '$name'\n  SQL;\n$pdo->prepare($sql);",
      "$pdo->query($_GET['sql']);",
      '$db->query("SELECT * FROM users WHERE id = " . $db->real_escape_string($_GET["id"]));',
      '$builder->andWhere("u.name = \'" . $name . "\'");',
      '$wpdb->get_row(sprintf("SELECT * FROM {$wpdb->users} WHERE name = \'%s\'", $name));',
      "User::query()->orderByRaw($request->get('sort'));",
    ),
    lowered: inPhp(
      'src/Users.php',
      '$pdo->query("SELECT count(*) FROM $table");',
      '$pdo->query("SELECT * FROM users WHERE state = \'{$state->value}\'");',
      '$list = $this->db->toList($ids);\n$this->db->query("DELETE FROM users WHERE id IN ($list)");',
      '$pdo->query("SELECT * FROM users LIMIT $pageSize");',
      '$pdo->exec("UPDATE stock SET amount = " . $entry->total);',
      '$day = "today";\nif (isIsoDate($_GET["day"])) $day = $_GET["day"];\n$pdo->query("SELECT * FROM meals WHERE day = \'$day\'");',
      '$by = $_GET["by"];\nif (!in_array($by, ["name", "age"])) $by = "id";\n$pdo->query("SELECT * FROM users ORDER BY $by");',
      'if (!is_numeric($id)) exit;\n$pdo->query("DELETE FROM users WHERE id = $id");',
      '$query->whereRaw("MATCH(title) AGAINST(\'$words\')");',
    ),
    silent: inPhp(
      'src/Users.php',
      "$pdo->prepare('SELECT * FROM users WHERE id = ?')->execute([$_GET['id']]);",
      '$id = (int) $_GET[\'id\'];\n$db->query("SELECT * FROM users WHERE id = $id LIMIT " . intval($limit));',
      'function find(int $id) {\n  return $db->query("SELECT * FROM users WHERE id = $id");\n}',
      '$db->query("SELECT * FROM users WHERE name = " . $db->quote($name));',
      '$db->exec(sprintf("UPDATE users SET seen = \'%s\' WHERE id = %s", $now->format("Y-m-d H:i:s"), $session->getUserId()));',
      'Html::fromRaw($title . "<br>" . $text);',
      "Token::where([['user', $user], ['made', '<', $request->input('before')]]);",
      '$name = str_replace("\'", "\'\'", $name);\n$db->query("SELECT * FROM users WHERE name = \'$name\'");',
      '$db->exec("DELETE FROM users WHERE name = \'{$this->translate_sql($name)}\'");',
      "$marks = implode(',', array_fill(0, count($ids), '?'));\n$pdo->prepare(\"DELETE FROM users WHERE id IN ($marks)\");",
      '$db->query("DELETE FROM users WHERE id IN (" . implode(\',\', array_map(\'intval\', $ids)) . ")");',
      "User::whereRaw('name = ?', [$request->name])->where('age', $request->age);",
      '$db->exec("UPDATE users SET hash = \'" . password_hash($secret, PASSWORD_BCRYPT) . "\'");',
      '$wpdb->get_row($wpdb->prepare("SELECT * FROM {$wpdb->prefix}users WHERE id = %d", $id));',
      "$by = in_array($_GET['by'], ['name', 'age']) ? $_GET['by'] : 'id';\n$db->query(\"SELECT * FROM users ORDER BY $by\");",
      "$db->query('SELECT * FROM users WHERE name = $name');",
    ),
  },
  'shell-injection': {
    fires: inPhp(
      'src/Files.php',
      'Process::timeout(60)->run("ls " . $request->input("folder"));',
      "shell_exec('ping -c 1 ' . $host);",
      '$listing = `ls $folder`;',
      "\\system($_GET['command']);",
      'Process::fromShellCommandline("tar xf {$name}");',
      "Process::run('git log ' . $request->input('branch'));",
    ),
    lowered: inPhp(
      'src/Files.php',
      'function run($command) {\n  exec($command);\n}',
      'exec("$unzip -o " . escapeshellarg($archive));',
      'exec("passwd " . $app->config->get("passwd_flags"));',
    ),
    silent: inPhp(
      'src/Files.php',
      'passthru("php " . base_path("artisan") . " migrate");',
      "exec('ls ' . escapeshellarg($folder));",
      "proc_open(['ls', $folder], $spec, $pipes);",
      '$pdo->exec("VACUUM $name");',
      '$hint = "run `ls $folder`";',
      "exec(PHP_BINARY . ' ' . __DIR__ . '/worker.php');",
      "Process::run(['git', 'log', $request->input('branch')]);",
    ),
  },
  'tls-verification-off': {
    fires: inPhp(
      'src/Client.php',
      'new Client([RequestOptions::VERIFY => false]);',
      'curl_setopt($curl, CURLOPT_SSL_VERIFYPEER, false);',
      "$client = new Client(['verify' => false]);",
      'Http::withoutVerifying()->get($url);',
    ),
    lowered: inPhp(
      'src/Client.php',
      "if (App::environment('local')) $client->withoutVerifying();",
      "if ($options['insecure']) {\n  curl_setopt($curl, CURLOPT_SSL_VERIFYPEER, 0);\n}",
    ),
    silent: inPhp(
      'src/Client.php',
      'curl_setopt($curl, CURLOPT_SSL_VERIFYHOST, 2);',
      "Auth::routes(['verify' => false]);",
    ),
  },
  'unsafe-deserialization': {
    fires: inPhp('src/Session.php', "$cart = unserialize($_COOKIE['cart']);"),
    lowered: inPhp('src/Session.php', "$cart = unserialize($row['cart']);"),
    silent: inPhp(
      'src/Session.php',
      "unserialize($_COOKIE['cart'], ['allowed_classes' => false]);",
      '$copy = unserialize(serialize($cart));',
    ),
  },
  'focused-test': {
    fires: inPhp('tests/CartTest.php', "it('adds tax', function () {})->only();"),
    silent: inPhp('tests/CartTest.php', 'collect($cart)->only();'),
  },
  'empty-catch': {
    fires: inPhp('src/Save.php', 'try {\n  save();\n} catch (Exception $error) {}'),
    silent: inPhp('src/Save.php', 'try {\n  save();\n} catch (NotFound) {}'),
  },
  'debug-output': {
    fires: inPhp('src/Cart.php', 'var_dump($cart);', 'dd($cart);', 'User::query()->dd();'),
    silent: inPhp('src/Cart.php', '$log->info(print_r($cart, true));', '$yaml->dump($cart);'),
  },
};
