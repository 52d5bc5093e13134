import type { Examples } from '../pack.js';

/** Each piece of code becomes the body of a function. */
const inFunction = (path: string, ...bodies: string[]) => ({
  [path]: bodies.map((body) => `fun run(name: String, id: Long) {\n  ${body.replaceAll('\n', '\n  ')}\n}`),
});

export const examples: Examples = {
  'no-eval': {
    fires: inFunction(
      'src/Calc.kt',
      'engine.eval("total($name)")',
      'SpelExpressionParser().parseExpression(request.getParameter("rule")).value',
    ),
    silent: inFunction(
      'src/Calc.kt',
      'engine.eval("total($id)")',
      'SpelExpressionParser().parseExpression(name).getValue(SimpleEvaluationContext.forReadOnlyDataBinding().build())',
    ),
  },
  'sql-concat': {
    fires: {
      ...inFunction(
        'src/Users.kt',
        'db.rawQuery("SELECT * FROM users WHERE name = \'$name\'", null)',
        'var sql = "SELECT * FROM users"\nsql += " WHERE name = \'" + name + "\'"\nstatement.executeQuery(sql)',
        'exec("""\n  |SELECT * FROM users\n  |WHERE name = \'$name\'\n""".trimMargin()) { it.next() }',
        'jdbc.update("DELETE FROM users WHERE name = \'%s\'".format(name))',
        'val sql = buildString {\n  append("SELECT * FROM users")\n  append(" WHERE name = \'").append(name).append("\'")\n}\ndao.find(SimpleSQLiteQuery(sql))',
        'val field = findViewById<EditText>(R.id.name)\ndb.execSQL("DELETE FROM users WHERE name = \'${field.text}\'")',
        'db.execSQL("DELETE FROM users WHERE id = $name")',
        'contentResolver.delete(uri, "name = \'$name\'", null)',
      ),
      'src/UsersController.kt': [
        'fun list(@RequestParam sort: String) = jdbc.queryForList("SELECT * FROM users ORDER BY $sort")',
      ],
    },
    lowered: inFunction(
      'src/Users.kt',
      'db.execSQL("DROP TABLE $name")',
      'db.execSQL("DELETE FROM users WHERE id = " + user.id)',
    ),
    silent: {
      ...inFunction(
        'src/Users.kt',
        'db.rawQuery("SELECT * FROM $TABLE WHERE name = ? AND id = $id", arrayOf(name))',
        'val slots = names.joinToString(",") { "?" }\nconnection.prepareStatement("DELETE FROM users WHERE name IN ($slots)")',
        'val by = when (name) {\n  "age" -> "age"\n  else -> "id"\n}\njdbc.queryForList("SELECT * FROM users ORDER BY $by")',
        'Users.selectAll().where { Users.name eq name }',
        'listOf("users", "orders").forEach { db.execSQL("DROP TABLE $it") }',
        'connection.prepareStatement("SELECT * FROM users WHERE name = \'\\$name\'")',
      ),
      'src/UserDao.kt': [
        'interface UserDao {\n  @Query("SELECT * FROM users WHERE kind = \'$admin\' AND name = :name")\n  fun find(name: String): User\n}',
      ],
    },
  },
  'shell-injection': {
    fires: inFunction(
      'src/Files.kt',
      'Runtime.getRuntime().exec("ping $name")',
      'ProcessBuilder("sh", "-c", "ls $name").start()',
      'val words = listOf("bash", "-c", "ls " + name)\nProcessBuilder(words).start()',
    ),
    lowered: inFunction('src/Files.kt', 'Runtime.getRuntime().exec(arrayOf("sh", "-c", name))'),
    silent: inFunction(
      'src/Files.kt',
      'ProcessBuilder("ls", name).start()',
      'Runtime.getRuntime().exec(arrayOf("ping", name))',
    ),
  },
  'tls-verification-off': {
    fires: {
      ...inFunction('src/Client.kt', 'OkHttpClient.Builder().hostnameVerifier { _, _ -> true }'),
      'src/Trust.kt': [
        'object Any : X509TrustManager {\n  override fun checkServerTrusted(chain: Array<X509Certificate>, type: String) {}\n}',
      ],
    },
    lowered: inFunction('src/Client.kt', 'if (allowInsecure) builder.hostnameVerifier { _, _ -> true }'),
    silent: inFunction('src/Client.kt', 'builder.hostnameVerifier { host, _ -> host == name }'),
  },
  'unsafe-deserialization': {
    fires: inFunction('src/Session.kt', 'ObjectInputStream(socket.getInputStream()).readObject()'),
    lowered: inFunction('src/Session.kt', 'ObjectInputStream(File(name).inputStream()).use { it.readObject() }'),
  },
  'focused-test': {
    fires: { 'src/test/CartTest.kt': ['class CartTest : FunSpec({\n  test("f:adds tax") { }\n})'] },
    silent: { 'src/test/CartTest.kt': ['class CartTest : FunSpec({\n  test("adds tax") { open("f:/cart") }\n})'] },
  },
  'empty-catch': {
    fires: inFunction('src/Save.kt', 'try { save() } catch (e: IOException) { }'),
    silent: inFunction('src/Save.kt', 'try { close() } catch (_: IOException) { }'),
  },
  'debug-output': {
    fires: inFunction('src/Cart.kt', 'println(name)'),
    silent: inFunction('src/Cart.kt', 'writer.println(name)'),
  },
};
