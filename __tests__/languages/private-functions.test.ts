import { expect, test } from '@jest/globals';
import { adding, rulesOn } from '../analyzers/rules/review.js';
import { makeChange, makeFile } from '../support/builders.js';

// A parameter is a constant only where nobody but the file can call its function, and the file passes constants.

async function severities(change) {
  const { findings } = await rulesOn(change);
  return findings.filter(({ rule }) => rule === 'sql-concat').map(({ severity }) => severity);
}

const QUERY = `"DELETE FROM parts WHERE kind = '" + kind + "'"`;
const inRuby = `\ndef reset\ndrop(CALL)\nend\nHEAD\ndef drop(kind)\ndb.execute(${QUERY})\nend\nend`;
const inPhp = `{ function reset() { $this->drop(CALL); } HEAD function drop($kind) { $db->exec("DELETE FROM parts WHERE kind = '$kind'"); } }`;
const inCSharp = `{ void Reset() { Drop(CALL); } HEAD void Drop(string kind) { db.Execute(${QUERY}); } }`;
const inRust = `HEAD fn drop(kind: &str) { db.execute(&format!("DELETE FROM parts WHERE kind = '{kind}'")); } fn reset() { Self::drop(CALL); }`;
const inC = `HEAD void drop(std::string kind) { db.exec(${QUERY}); } void reset() { drop(CALL); }`;

const CODE = {
  'a.ts': `class A { reset() { this.drop(CALL); } HEAD drop(kind: string) { db.query(${QUERY}); } }`,
  'a.js': `class A { reset() { this.HEADdrop(CALL); } HEADdrop(kind) { db.query(${QUERY}); } }`,
  'a.py': `def HEADdrop(kind):\n    db.execute(${QUERY})\nHEADdrop(CALL)`,
  'A.java': `class A { void reset() { drop(CALL); } HEAD void drop(String kind) { db.execute(${QUERY}); } }`,
  'A.kt': `HEAD fun drop(kind: String) { db.execSQL(${QUERY}) }\nfun reset() { drop(CALL) }`,
  'a.rb': `class A${inRuby}`,
  'mixin.rb': `module A${inRuby}`,
  'a.php': `<?php class A ${inPhp}`,
  'trait.php': `<?php trait A ${inPhp}`,
  'A.cs': `class A ${inCSharp}`,
  'Partial.cs': `partial class A ${inCSharp}`,
  'a.rs': `impl A { ${inRust} }`,
  'trait.rs': `impl Job for A { ${inRust} }`,
  'parent.rs': `mod child;\nimpl A { ${inRust} }`,
  'a.cpp': inC,
  'class.cpp': `struct A { ${inC} };`,
};

const written = (path, head, call = '"index"') => CODE[path].replaceAll('HEAD', head).replace('CALL', call);

test.each([
  ['a.ts', 'private', []],
  ['a.js', '#', []],
  ['A.java', '@Timed private static', []],
  ['A.kt', 'private', []],
  ['a.php', 'private', []],
  ['A.cs', 'private', []],
  ['A.cs', '', []],
  ['a.rs', '', []],
  ['a.cpp', 'static', []],
])('in %s, a function after %j has only the callers that the file shows', async (path, head, expected) => {
  expect(await severities(adding(path, written(path, head)))).toEqual(expected);
  expect(await severities(adding(path, written(path, head, 'read()')))).toEqual(['major']);
});

test.each(['a.rb', 'mixin.rb'])('in %s, a private method blocks only if the file passes it a request', async (path) => {
  expect(await severities(adding(path, written(path, 'private')))).toEqual(['minor']);
  expect(await severities(adding(path, written(path, 'private', 'read()')))).toEqual(['minor']);
  expect(await severities(adding(path, written(path, 'private', 'params[:kind]')))).toEqual(['major']);
});

test.each([
  ['a.py', '_'],
  ['a.js', '_'],
  ['a.ts', 'protected'],
  ['A.java', '@Named("a private one")'],
  ['A.kt', 'internal'],
  ['a.rb', 'private\npublic'],
  ['a.php', 'protected'],
  ['trait.php', 'private'],
  ['A.cs', 'private protected'],
  ['A.cs', 'static public'],
  ['Partial.cs', 'private'],
  ['a.rs', 'pub(crate)'],
  ['trait.rs', ''],
  ['parent.rs', ''],
  ['a.cpp', 'static inline'],
  ['class.cpp', 'static'],
])('in %s, other files can call a function after %j', async (path, head) => {
  expect(await severities(adding(path, written(path, head)))).toEqual(['major']);
});

test.each([
  ['a.php', written('a.php', 'private', `"index"); array_map([$this, 'drop'], $kinds`)],
  ['a.ts', written('a.ts', 'private', '"index"); kinds.forEach(this.drop')],
  ['a.ts', written('a.ts', 'private', '"index", read()').replace('kind: string', '...kind: string[]')],
])('a call in %s may pass more than its first argument shows: %s', async (path, code) => {
  expect(await severities(adding(path, code))).toEqual(['major']);
});

test('a hunk does not show every caller', async () => {
  const hunk = makeFile('A.java', [' // Parts', `+${written('A.java', 'private')}`], 20);
  expect(await severities(makeChange([hunk]))).toEqual(['major']);
});
