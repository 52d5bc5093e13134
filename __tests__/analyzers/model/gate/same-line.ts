type Wording = [title: string, body: string];

/** Model-written. Each line of code has different problems, and each problem is worded twice. */
export const SAME_LINE: { code: string; problems: [Wording, Wording][] }[] = [
  {
    code: "const user = db.query('SELECT * FROM users WHERE id = ' + userId);",
    problems: [
      [
        [
          'SQL injection through userId',
          'userId is concatenated into the query, so a caller who sends `1 OR 1=1` reads every user. Bind it as a parameter.',
        ],
        [
          'Query is open to SQL injection',
          'The statement concatenates userId without escaping. An attacker can send `1 OR 1=1`; use a bound parameter.',
        ],
      ],
      [
        [
          'The query is not awaited',
          '`db.query` returns a promise, so `user` is a pending promise and `user.name` is undefined. Add await.',
        ],
        [
          'Missing await on db.query',
          'Without await, user holds a promise rather than the row, and reading its name gives undefined.',
        ],
      ],
    ],
  },
  {
    code: 'const average = items.reduce((sum, item) => sum + item.price) / items.length;',
    problems: [
      [
        ['Division by zero for an empty cart', 'When items is empty the length is 0 and the average becomes NaN.'],
        ['Empty cart gives NaN', 'The average divides by items.length, which is zero when the cart is empty.'],
      ],
      [
        [
          'reduce has no initial value',
          'The first item object becomes the accumulator, so the sum is a string such as "[object Object]5".',
        ],
        [
          'Missing initial value in reduce',
          'The accumulator starts as the first object, and adding a price to it concatenates strings.',
        ],
      ],
    ],
  },
  {
    code: 'data = open(os.path.join(root, name)).read()',
    problems: [
      [
        [
          'Path traversal through name',
          'A name such as ../../etc/passwd escapes root and any file can be read. Resolve the path and check its prefix.',
        ],
        [
          'name allows directory traversal',
          'The joined path is not checked against root, so ../ segments read files outside it.',
        ],
      ],
      [
        [
          'The file handle is never closed',
          'Each call leaks a descriptor until the process runs out. Open the file in a with block.',
        ],
        ['File descriptor leak', 'open() is called outside a with block, so the handle is not closed after the read.'],
      ],
    ],
  },
  {
    code: 'if (token == expected) return grant(session);',
    problems: [
      [
        [
          'Token comparison leaks timing',
          'The comparison stops at the first different byte, so an attacker can guess the token. Use timingSafeEqual.',
        ],
        [
          'Comparison is not constant-time',
          'Response timing reveals how many bytes of the token match; compare with timingSafeEqual.',
        ],
      ],
      [
        [
          'An unset secret grants access',
          'When expected is undefined and the request has no token, both are undefined and the session is granted.',
        ],
        [
          'Access is granted when the secret is missing',
          'If the variable is unset, undefined equals undefined and a request without a token passes.',
        ],
      ],
    ],
  },
  {
    code: 'for (let i = 0; i <= rows.length; i++) save(rows[i]);',
    problems: [
      [
        ['Off-by-one in the loop bound', 'The last iteration reads rows[rows.length], which is undefined.'],
        [
          'Loop runs one past the end',
          'With <= the final iteration passes undefined to save. The bound should be < rows.length.',
        ],
      ],
      [
        ['One database round trip per row', 'Saving 10,000 rows in a loop makes 10,000 queries. Use a batch insert.'],
        [
          'Rows are saved one query at a time',
          'A large import is slow because each row is its own database round trip; batch the inserts.',
        ],
      ],
    ],
  },
  {
    code: "const usuario = db.query('SELECT * FROM usuarios WHERE id = ' + id);",
    problems: [
      [
        [
          'Inyección SQL en la consulta',
          'El valor de id se concatena en la consulta, por lo que un atacante puede leer todos los usuarios. Usa parámetros.',
        ],
        [
          'La consulta permite inyección SQL',
          'Como id se concatena sin escapar, un atacante puede ejecutar lo que quiera; hay que usar una consulta parametrizada.',
        ],
      ],
      [
        [
          'Falta await en la llamada',
          'La función devuelve una promesa, por lo que el usuario queda sin resolver y el nombre es undefined cuando se lee.',
        ],
        [
          'No se espera la promesa',
          'Sin await, la variable contiene una promesa y no la fila, por lo que al leer el nombre se obtiene undefined.',
        ],
      ],
    ],
  },
  {
    code: "const user = db.query('SELECT * FROM users WHERE id = ' + id);",
    problems: [
      [
        [
          'SQLインジェクションの脆弱性',
          'idが文字列連結でクエリに埋め込まれているため、攻撃者が全ユーザーを取得できます。プレースホルダを使用してください。',
        ],
        [
          'クエリがSQLインジェクションに脆弱です',
          '入力値を連結しているので、攻撃者が任意のSQLを実行できます。プレースホルダで渡してください。',
        ],
      ],
      [
        [
          'awaitが抜けています',
          'クエリはPromiseを返すため、ユーザーの名前を参照するとundefinedになります。awaitを追加してください。',
        ],
        ['非同期呼び出しを待機していません', 'awaitがないので変数にはPromiseが入り、名前がundefinedになります。'],
      ],
    ],
  },
  {
    code: 'const average = total(items) / items.length;',
    problems: [
      [
        ['空の配列でゼロ除算になります', '配列が空の場合、要素数が0なので平均がNaNになります。'],
        ['ゼロ除算の可能性があります', '要素のない配列を渡すと平均値はNaNです。空の場合は先に返してください。'],
      ],
      [
        ['平均が丸められていません', '金額に小数の誤差が残り、請求額が1円ずれる可能性があります。'],
        ['金額の丸め処理がありません', '浮動小数点の誤差で請求額がずれます。整数に丸めてください。'],
      ],
    ],
  },
];
