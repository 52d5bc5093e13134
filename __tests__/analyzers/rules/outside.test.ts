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
const rubyScript = (calls) => `def run(dir)\nsystem("ls #{dir}")\nend\n${calls}`;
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
  ['a.rb', inRuby(`@kind = params[:kind]\nend\ndef run\n${rubyQuery('@kind')}`)],
  ['a.rb', inRuby(`Part.where("name = '#{params[:name]}'")`)],
  ['a.rb', inRuby(`kind = params[:kind]\nPart.where("kind = '#{kind}'")`)],
  ['a.rb', inRuby('Part.order("#{params[:sort]} DESC")')],
  ['a.rb', inRuby(rubyQuery('params.require(:part).fetch(:kind)'))],
  ['a.rb', inRuby(rubyQuery('part_params[:kind]'))],
  ['a.rb', inRuby(rubyQuery('kinds.fetch(name, params[:kind])'))],
  ['a.rb', inRuby(rubyQuery('name[:due_date]'))],
  ['a.rb', `def find(name)\nwhere("name = '#{name}'")\nend`],
  ['a.rb', `class A\ndef drop(kind = nil)\n${rubyQuery('kind')}\nend\nend`],
  ['a.rb', inRuby('list(name)\nend\ndef list(dir = ".")\nsystem("ls #{dir}")')],
  ['a.rb', rubyScript('')],
  ['a.rb', rubyScript('run(ARGV[0])')],
  ['a.rb', rubyScript('run("lib")\nfolder = gets.chomp\nrun(folder)')],
  ['a.rb', rubyScript('def start(dir)\nrun(dir)\nend\nARGV.each { |each| start(each) }')],
  ['a.rb', rubyScript('get("/") { run(params[:dir]) }')],
  ['a.rb', inRuby(`@kind = params[:kind]\nend\ndef run\n${rubyQuery('@kind.tr("-", "_")')}`)],
  ['a.rb', `class A\nscope :named, ->(name) { where("name = '#{name}'") }\nend`],
  ['a.rb', inRuby(`kind = name.lstrip.downcase\n${rubyQuery('kind')}`)],
  ['a.rb', inRuby(rubyQuery('name.label'))],
  ['a.rb', inRuby(rubyQuery('name[:part][:kind].strip'))],
  ['a.rb', inRuby(rubyQuery('CGI.unescape(params[:kind])'))],
  ['a.rb', inRuby(`@kind ||= params[:kind]\nend\nattr_reader :kind\ndef run\n${rubyQuery('tidy(self.kind)')}`)],
  ['a.rb', inRuby(`run(kind: params[:kind])\nend\nprivate\ndef run(size: 1, kind:)\n${rubyQuery('kind')}`)],
  ['a.rb', inRuby('system("ls #{name}")')],
  ['a.rb', inRuby('system("file #{@upload.original_filename}")')],
  ['a.rb', inRuby(`name.split.each { |word| ${rubyQuery('word')} }`)],
  ['a.rb', inRuby('eval(cookies.delete(:code))')],
  ['a.rb', inRuby('eval(name)')],
  ['a.rb', inRuby('eval(params[:code])')],
  ['a.rb', `class A\ndef drop(params)\n${rubyQuery('params[:kind]')}\nend\nend`],
  ['a.rb', 'class A\nget "/:name" do |name|\n`ls #{name}`\nend\nend'],
  ['a.rb', 'system("ls #{folder}")'],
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
  ['a.rb', inRuby(`${rubyQuery('kind')}\nend\ndef kind\nparams[:kind]`)],
  ['a.rb', inRuby('Part.order(Arel.sql(by))\nend\ndef by\n"parts.#{params[:sort]} DESC"')],
  ['a.rb', inRuby(rubyQuery('kinds[params[:kind]][:label]'))],
  ['a.rb', inRuby(rubyQuery('kinds.fetch(params[:kind])'))],
  ['a.rb', inRuby(rubyQuery('Part.find(params[:id]).kind'))],
  ['a.rb', inRuby('found = /^(name|age)$/.match(params[:sort])\nPart.order("#{found[1]} DESC")')],
  ['a.rb', inRuby(rubyQuery('params[:kind][/[a-z]+/]'))],
  ['a.rb', inRuby(rubyQuery('params[:all].present?'))],
  ['a.rb', inRuby(rubyQuery('params[:all] ? store.widest : store.usual'))],
  ['a.rb', inRuby(rubyQuery('name.due_date'))],
  ['a.rb', 'class A\ndef list(flags: FLAGS)\n`ls #{flags}`\nend\nend'],
  ['a.rb', rubyScript('def start(dir)\nrun(dir)\nend\nstart("lib")')],
  ['a.rb', inRuby('@child = fork { work }\nend\ndef stop\nsystem("kill #{@child}")')],
  ['a.rb', inRuby(`@since = name.to_i.months.ago\nend\nattr_reader :since\ndef run\n${rubyQuery('since')}`)],
  ['a.rb', inRuby(rubyQuery('CGI.unescape(name)'))],
  ['a.rb', inRuby(`@kind = name\nend\ndef run\n${rubyQuery('@kind')}`)],
  ['a.rb', inRuby(`@kind = "all"\nend\nattr_accessor :size, :kind\ndef run\n${rubyQuery('@kind')}`)],
  ['a.rb', inRuby(rubyQuery('@kind'))],
  ['a.rb', inRuby('system("rm #{name.first}")')],
  ['a.rb', inRuby(rubyQuery('self'))],
  ['a.rb', inRuby(rubyQuery('kind'))],
  ['a.rb', inRuby('eval(@code)')],
  ['a.rb', inRuby(`kind = store.kind\n@kind = params[:kind]\n${rubyQuery('kind')}`)],
  ['a.rb', inRuby(`@a = @b\nend\ndef swap\n@b = @a\nend\ndef run\n${rubyQuery('@a')}`)],
  ['a.rb', 'class A\nprivate_class_method def self.list(dir)\n`ls #{dir}`\nend\nend'],
  ['a.rb', 'class A\ndef wait(params)\n`lsof -i:#{params[:port]}`\nend\nend'],
  ['a.rb', 'class A\nCOUNT = ->(params) { "SELECT 1 FROM parts WHERE maker = #{params[:maker]}" }\nend'],
  ['a.rb', 'Dir.mktmpdir { |dir| `ls #{dir}` }'],
  ['config/deploy/staging.rb', inRuby('system("rm #{name}")')],
  ['lib/tasks/prune.rb', inRuby(rubyQuery('name'))],
  ['A.kt', inKotlin(`val kind = store.defaultKind()\n${kotlinQuery('kind')}`)],
])("the program's own value is reported without blocking in %s: %s", async (path, code) => {
  expect(await severities(adding(path, code))).toEqual(['minor']);
});

test.each([
  ['kind', 'major'],
  ['part.kind', 'minor'],
  ['@kind', 'minor'],
])('in a Ruby hunk only a bare name may be a parameter: %s', async (value, severity) => {
  const hunk = makeFile('a.rb', [' # Parts', `+${rubyQuery(value)}`], 20);
  expect(await severities(makeChange([hunk]))).toEqual([severity]);
});

test('a list that an `if` gives binds its values, so the finding points at the SQL', async () => {
  const code = inRuby(`@filter = params[:word]
filter = if @filter
  ["label = ? AND kind = '#{name}'", @filter]
else
  "kind IS NULL"
end
Part.where(filter)`);
  const { findings } = await rulesOn(adding('a.rb', code));
  expect(findings.map(({ line }) => line)).toEqual([5]);
});

test.each([
  ['ids = []\nParts.all.each { |part| ids << part.id.to_s if part.kind == kind }\nreturn ids', []],
  ['return [kind] if kind\n[0]', ['minor']],
  ['kind.split(",")', ['minor']],
  ['chosen(kind)', ['minor']],
])('what a Ruby method of the same file gives does not block: %s', async (body, expected) => {
  const query = `Part.where("id in (#{chosen(params[:kind]).join(',')})")`;
  const code = `class A\ndef show\n${query}\nend\ndef chosen(kind)\n${body}\nend\nend`;
  expect(await severities(adding('a.rb', code))).toEqual(expected);
});

test.each([
  'order = "#{params[:sort]} DESC"\nreturn Part.order(order) if name\nPart.reorder(Arel.sql(order))',
  'by = params[:sort]\nPart.select("#{by} AS rank").order("#{by} DESC")',
])('one value in one Ruby query blocks once: %s', async (body) => {
  const found = await severities(adding('a.rb', inRuby(body)));
  expect(found.filter((severity) => severity === 'major')).toHaveLength(1);
});
