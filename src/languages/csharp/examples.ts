import type { Examples } from '../pack.js';

/** Each piece of code becomes the body of a method. */
const inMethod = (path: string, ...bodies: string[]) => ({
  [path]: bodies.map(
    (body) => `class Job {\n  void Run(string name, int id) {\n    ${body.replaceAll('\n', '\n    ')}\n  }\n}`,
  ),
});

export const examples: Examples = {
  'no-eval': {
    fires: inMethod('src/Calc.cs', 'CSharpScript.EvaluateAsync<int>(name);'),
    lowered: inMethod('src/Calc.cs', 'PowerShell.Create().AddScript(name);'),
    silent: inMethod('src/Calc.cs', 'CSharpScript.EvaluateAsync("1 + " + id);'),
  },
  'sql-concat': {
    fires: {
      ...inMethod(
        'src/Users.cs',
        'var command = new SqlCommand("SELECT * FROM users WHERE name = \'" + name + "\'", connection);',
        'db.Users.FromSqlRaw($"SELECT * FROM users WHERE name = \'{name}\'");',
        'var sql = @"SELECT * FROM users";\nsql += $" WHERE name = \'{name}\'";\ncommand.CommandText = sql;',
        'connection?.Query<User>(string.Format(@"SELECT * FROM users WHERE name = \'{0}\'", name));',
        'var sql = new StringBuilder("SELECT * FROM users");\nsql.AppendFormat(" WHERE name = \'{0}\'", name);\nSqlCommand command = new(sql.ToString());',
        'var sql = new StringBuilder(100);\nsql.AppendLine("DELETE FROM users");\nsql.Append("WHERE name = \'").Append(name).Append(\'\\\'\');\nconnection.Execute(sql.ToString());',
        'var sql = $"""\n  SELECT * FROM users WHERE name = \'{name}\'\n  """;',
      ),
      'src/UsersController.cs': [
        'class Users {\n  [HttpGet]\n  object List(string sort) => db.Query($"SELECT * FROM users ORDER BY {sort}");\n}',
      ],
    },
    lowered: inMethod(
      'src/Users.cs',
      'connection.Execute($"DROP TABLE {name}");',
      'connection.Execute($"DELETE FROM users WHERE id = {user.Id}");',
      'connection.Execute($"DELETE FROM users WHERE id = ANY (\'{{{team.Ids}}}\'::int[])");',
    ),
    silent: inMethod(
      'src/Users.cs',
      'db.Users.FromSqlInterpolated($"SELECT * FROM users WHERE name = {name}");',
      'command.CommandText = $"DELETE FROM jobs WHERE state = \'{Text.FormatValue(State.Done)}\'";',
      'new ObjectQuery($"SELECT * FROM Win32_Service WHERE Name = \'{name}\'");',
      'db.Users.FromSql($"SELECT * FROM users WHERE name = {name}");',
      'FormattableString sql = $"DELETE FROM users WHERE name = {name}";\ndb.Database.ExecuteSqlAsync(sql);',
      'db.Users.FromSqlRaw("SELECT * FROM users WHERE name = {0}", name);',
      'connection.Query<User>("SELECT * FROM users WHERE name = @name", new { name });',
      'command.CommandText = $"SELECT {nameof(User.Name)} FROM {Tables.Users} WHERE id = {id}";',
      'var slots = string.Join(",", names.Select((_, i) => $"@p{i}"));\ncommand.CommandText = $"DELETE FROM users WHERE name IN ({slots})";',
      'var field = "open";\nconnection.Query($"SELECT * FROM jobs WHERE state = \'{field}\'");',
      'string[] columns = ["id", "name"];\nconnection.Query($"SELECT {string.Join(",", columns)} FROM users");',
      'var order = name switch { "age" => "age", _ => "id" };\nconnection.Query($"SELECT * FROM users ORDER BY {order}");',
    ),
  },
  'shell-injection': {
    fires: inMethod(
      'src/Files.cs',
      'Process.Start("cmd.exe", "/c dir " + name);',
      'var info = new ProcessStartInfo { FileName = "/bin/bash", Arguments = $"-c \\"ls {name}\\"" };',
      'var process = new Process();\nprocess.StartInfo.FileName = "cmd";\nprocess.StartInfo.Arguments = "/c ping " + name;',
      'var info = new ProcessStartInfo("sh");\ninfo.ArgumentList.Add("-c");\ninfo.ArgumentList.Add($"ls {name}");',
      'Process.Start(Request.Query["program"]);',
    ),
    lowered: inMethod('src/Files.cs', 'Process.Start("bash", $"-c \\"{name}\\"");'),
    silent: inMethod(
      'src/Files.cs',
      'var info = new ProcessStartInfo("ls") { ArgumentList = { "-l", name } };',
      'Process.Start("git", $"show {name}");',
      'Process.Start("cmd.exe", "/c taskkill /pid " + id);',
    ),
  },
  'tls-verification-off': {
    fires: inMethod(
      'src/Client.cs',
      'handler.ServerCertificateCustomValidationCallback = (_, _, _, _) => true;',
      'ServicePointManager.ServerCertificateValidationCallback += delegate { return true; };',
      'handler.ServerCertificateCustomValidationCallback = HttpClientHandler.DangerousAcceptAnyServerCertificateValidator;',
    ),
    lowered: inMethod(
      'src/Client.cs',
      'if (options.AllowInsecure) client.ServerCertificateValidationCallback = (s, c, h, e) => true;',
    ),
    silent: inMethod(
      'src/Client.cs',
      'handler.ServerCertificateCustomValidationCallback = (_, _, _, errors) => errors == SslPolicyErrors.None;',
    ),
  },
  'unsafe-deserialization': {
    fires: inMethod('src/Session.cs', 'var formatter = new BinaryFormatter();\nformatter.Deserialize(Request.Body);'),
    lowered: inMethod(
      'src/Session.cs',
      'new BinaryFormatter().Deserialize(File.OpenRead(name));',
      'var settings = new JsonSerializerSettings { TypeNameHandling = TypeNameHandling.All };',
    ),
    silent: inMethod('src/Session.cs', 'JsonSerializer.Deserialize<Cart>(Request.Body);'),
  },
  'empty-catch': {
    fires: inMethod('src/Save.cs', 'try { Save(); } catch { }'),
    silent: inMethod('src/Save.cs', 'try { Save(); } catch (OperationCanceledException) { }'),
  },
  'debug-output': {
    fires: inMethod('src/Cart.cs', 'Console.WriteLine(name);', 'Debugger.Break();'),
    silent: inMethod('src/Cart.cs', 'var hint = @"Console.WriteLine(name)";'),
  },
};
