import type { Examples } from '../pack.js';

export const examples: Examples = {
  'no-eval': {
    fires: {
      'src/Calc.java': [
        'class Calc { Object run(String formula) { return engine.eval(formula); } }',
        'Object run(@RequestParam String rule) { return new SpelExpressionParser().parseExpression(rule).getValue(); }',
      ],
    },
    lowered: {
      'src/Calc.java': [
        'Object key(Lock lock) { return new SpelExpressionParser().parseExpression(lock.key()).getValue(); }',
      ],
    },
    silent: { 'src/Calc.java': ['Node read(String code) { return StaticJavaParser.parseExpression(code); }'] },
  },
  'sql-concat': {
    fires: {
      'src/Users.java': [
        'void find(String name) {\n  StringBuilder sql = new StringBuilder("SELECT * FROM users");\n  sql.append(" WHERE name = \'").append(name).append("\'");\n  statement.executeQuery(sql.toString());\n}',
      ],
    },
    silent: {
      'src/Users.java': [
        'void find(List<Long> ids) {\n  List<String> slots = new ArrayList<>();\n  for (Long id : ids) slots.add("?");\n  db.query("SELECT * FROM users WHERE id IN (" + String.join(",", slots) + ")");\n}',
        'void find(List<Long> ids) {\n  StringJoiner all = new StringJoiner(",");\n  ids.forEach(id -> all.add("?"));\n  db.query("SELECT * FROM users WHERE id IN (" + all + ")");\n}',
        'void find(List<Long> ids) {\n  String all = ids.stream().map(id -> "?").collect(Collectors.joining(","));\n  db.query("SELECT * FROM users WHERE id IN (" + all + ")");\n}',
      ],
    },
  },
  'shell-injection': {
    fires: { 'src/Files.java': ['void ping(String host) { Runtime.getRuntime().exec("ping " + host); }'] },
    silent: { 'src/Files.java': ['void ping(String host) { String[] words = {"ping", host}; runtime.exec(words); }'] },
  },
  'tls-verification-off': {
    fires: {
      'src/Client.java': [
        'void open() { connection.setHostnameVerifier((host, session) -> true); }',
        'class Any { public boolean verify(String host, SSLSession session) { return true; } }',
      ],
    },
  },
  'unsafe-deserialization': {
    fires: {
      'src/Session.java': [
        'Object read(Socket socket) { return new ObjectInputStream(socket.getInputStream()).readObject(); }',
        'Object read(Socket socket) {\n  ObjectInputStream in = new ObjectInputStream(socket.getInputStream());\n  in.readInt();\n  return decode(in);\n}',
      ],
    },
    silent: {
      'src/Session.java': [
        'int count(Socket socket) {\n  ObjectInputStream in = new ObjectInputStream(socket.getInputStream());\n  return in.readInt();\n}',
      ],
    },
  },
  'empty-catch': {
    fires: { 'src/Save.java': ['void run() {\n  try { save(); } catch (IOException e) { }\n}'] },
    silent: { 'src/Save.java': ['void run() {\n  try { close(); } catch (IOException ignored) { }\n}'] },
  },
  'debug-output': {
    fires: { 'src/Cart.java': ['void add(Item item) { System.out.println(item); }'] },
  },
};
