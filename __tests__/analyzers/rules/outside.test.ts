import { expect, test } from '@jest/globals';
import { makeChange, makeFile } from '../../support/builders.js';
import { adding, rulesOn } from './review.js';

// In Ruby, PHP and Kotlin a pasted value blocks only if the file shows a way for it to come from outside.

async function severities(change) {
  const { findings } = await rulesOn(change);
  return findings.map(({ severity }) => severity);
}

const inPhp = (body) => `<?php class A { function drop($name) { ${body} } }`;
const phpQuery = (value) => `$this->db->exec("DELETE FROM parts WHERE kind = '" . ${value} . "'");`;
const inRuby = (body) => `class A\ndef drop(name)\n${body}\nend\nend`;
const rubyQuery = (value) => `db.execute("DELETE FROM parts WHERE kind = '#{${value}}'")`;
const inKotlin = (body) => `class A { fun drop(name: String) {\n${body}\n} }`;
const kotlinQuery = (value) => `db.execSQL("DELETE FROM parts WHERE kind = '\${${value}}'")`;

test.each([
  ['a.php', inPhp(phpQuery('$name'))],
  ['a.php', inPhp(phpQuery('$name["first"]->label'))],
  ['a.php', inPhp(phpQuery('normalise($name)'))],
  ['a.php', inPhp(phpQuery('Str::slugged($name)'))],
  ['a.php', inPhp(phpQuery('$this->normalise($name)'))],
  ['a.php', inPhp(`foreach (split_up($name) as $each) { ${phpQuery('$each')} }`)],
  ['a.php', inPhp(`$kind = $_GET['kind']; ${phpQuery('$kind')}`)],
  ['a.php', inPhp(`$this->kind = $_GET['kind']; } function run() { ${phpQuery('$this->kind')}`)],
  ['a.php', inPhp(`$this->kind = $name; } function run() { ${phpQuery('$this->kind')}`)],
  ['a.php', inPhp('exec("rm " . normalise($name));')],
  ['a.php', `<?php ${phpQuery('$kind')}`],
  ['a.rb', inRuby(rubyQuery('name'))],
  ['a.rb', inRuby(rubyQuery('CGI.unescape(name)'))],
  ['a.rb', inRuby(`name.split.each { |word| ${rubyQuery('word')} }`)],
  ['a.rb', inRuby(`@kind = params[:kind]\nend\ndef run\n${rubyQuery('@kind')}`)],
  ['a.rb', inRuby(`@kind = name\nend\ndef run\n${rubyQuery('@kind')}`)],
  ['a.rb', inRuby(`${rubyQuery('kind')}\nend\ndef kind\nparams[:kind]`)],
  ['a.rb', inRuby(`@kind = params[:kind]\nend\ndef run\n${rubyQuery('@kind.tr("-", "_")')}`)],
  ['a.rb', inRuby(`@kind = "all"\nend\nattr_accessor :size, :kind\ndef run\n${rubyQuery('@kind')}`)],
  ['a.rb', inRuby(rubyQuery('@kind'))],
  ['a.rb', inRuby('system("rm #{name.first}")')],
  ['a.rb', `class A\nscope :named, ->(name) { where("name = '#{name}'") }\nend`],
  ['A.kt', inKotlin(kotlinQuery('name'))],
  ['A.kt', inKotlin(`name.let { ${kotlinQuery('it')} }`)],
  ['A.kt', inKotlin(`name.lines().forEach { line -> ${kotlinQuery('line')} }`)],
  ['A.kt', inKotlin(kotlinQuery('binding.search.text'))],
  ['A.kt', `class A(val name: String) { fun drop() { ${kotlinQuery('name')} } }`],
])("a request's value or a parameter blocks in %s: %s", async (path, code) => {
  expect(await severities(adding(path, code))).toEqual(['major']);
});

test.each([
  ['a.php', inPhp(`foreach ($this->db->kinds() as $row) { ${phpQuery('$row["kind"]')} }`)],
  ['a.php', inPhp('exec("rm " . scratch_folder());')],
  ['a.rb', inRuby(`Part.kinds.each { |kind| ${rubyQuery('kind')} }`)],
  ['a.rb', inRuby(rubyQuery('store.default_kind'))],
  ['a.rb', inRuby('@child = fork { work }\nend\ndef stop\nsystem("kill #{@child}")')],
  ['a.rb', inRuby(`@since = name.to_i.months.ago\nend\nattr_reader :since\ndef run\n${rubyQuery('since')}`)],
  ['config/deploy/staging.rb', inRuby('system("rm #{name}")')],
  ['lib/tasks/prune.rb', inRuby(rubyQuery('name'))],
  ['A.kt', inKotlin(`val kind = store.defaultKind()\n${kotlinQuery('kind')}`)],
])("the program's own value is reported without blocking in %s: %s", async (path, code) => {
  expect(await severities(adding(path, code))).toEqual(['minor']);
});

test('a hunk does not show where a variable comes from', async () => {
  const hunk = makeFile('a.rb', [' # Parts', `+${rubyQuery('part.kind')}`], 20);
  expect(await severities(makeChange([hunk]))).toEqual(['major']);
});

test.each([
  ['ids = []\nParts.all.each { |part| ids << part.id.to_s if part.kind == kind }\nreturn ids', []],
  ['return [kind] if kind\n[0]', ['major']],
  ['kind.split(",")', ['major']],
  ['chosen(kind)', ['major']],
])('a Ruby method of the same file stands for what it gives: %s', async (body, expected) => {
  const query = `Part.where("id in (#{chosen(params[:kind]).join(',')})")`;
  const code = `class A\ndef show\n${query}\nend\ndef chosen(kind)\n${body}\nend\nend`;
  expect(await severities(adding('a.rb', code))).toEqual(expected);
});
