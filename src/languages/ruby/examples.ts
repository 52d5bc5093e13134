import type { Examples } from '../pack.js';

export const examples: Examples = {
  'no-eval': {
    fires: {
      'app/calc.rb': [
        'eval(params[:code])',
        'def total(formula)\n  eval formula\nend',
        'user.instance_eval(params[:rule])',
        'def total(formula)\n  eval("1 + #{formula}")\nend',
        'eval("LIMIT_#{params[:kind]}")',
      ],
      server: ['#!/usr/bin/env ruby\neval(gets)'],
      'app/pages.rb': ['ERB.new(params[:template]).result', 'render inline: "Hello #{params[:name]}"'],
    },
    lowered: {
      'lib/config.rb': ['eval(File.read(path), binding, path)'],
      'lib/limits.rb': [
        'def limit(kind)\n  eval("LIMIT_#{kind}")\nend',
        'def show(helper)\n  eval("#{helper}(item)")\nend',
      ],
      calc: ['#!/usr/bin/env ruby\neval(ARGV[0])'],
    },
    silent: {
      'lib/model.rb': [
        'class_eval "def #{name}; end"',
        'instance_eval(&block)',
        'redis.eval(script, keys: [key])',
        '# eval(text) would be unsafe\nhint = "never eval(text)"',
        '%w[a b].each { |name| eval("#{name} = 1") }',
      ],
      'app/pages.rb': ['page = Page.find(params[:id])\nERB.new(page.template).result'],
    },
  },
  'sql-concat': {
    fires: {
      'app/models/user.rb': [
        'filter = ["name = \'#{name}\' AND age = ?", age]\nUser.where(filter)',
        'User.where("name = \'#{params[:name]}\'")',
        'def self.named(name)\n  where "name = \'#{name}\'"\nend',
        'User.find_by("name = \'" + name + "\'")',
        'User.order("#{params[:sort]} DESC")',
        'User.where("lower(name) LIKE \'%#{name}%\'")',
        'User.joins("INNER JOIN teams ON teams.name = \'#{name}\'")',
        'db.exec("SELECT * FROM users WHERE name = \'%{name}\'" % { name: name })',
        'User.order(Arel.sql(params[:sort]))',
        'User.find_by_sql(["SELECT * FROM users WHERE name = \'#{name}\' AND age = ?", age])',
        "connection.execute(<<~SQL.squish)\n  DELETE FROM users\n  WHERE name = '#{name}'\nSQL",
        'sql = +"SELECT * FROM users WHERE active"\nsql << " AND name = \'#{name}\'" if name\ndb.exec(sql)',
        'db.execute("SELECT * FROM users WHERE name = \'%s\'" % [name])',
      ],
      'app/reports.rb': [
        'User.count("DISTINCT #{params[:column]}")',
        'User.from("users WHERE name = \'#{params[:name]}\'")',
      ],
    },
    lowered: {
      'app/models/stats.rb': [
        'connection.select_value("SELECT count(*) FROM #{table}")',
        'db.query("DELETE FROM clicks WHERE message <= #{newest["number"]}")',
      ],
      'app/reports.rb': ['User.where("deleted_at IS NULL AND name = \'#{name}\'")'],
    },
    silent: {
      'app/models/user.rb': [
        'filter = all ? { admin: true } : ["name = ?", params[:name]]\nUser.where(filter)',
        'User.where("name = ?", params[:name])',
        'User.where("name LIKE :name", name: "%#{params[:name]}%")',
        'User.where(["name = ?", params[:name]])',
        'User.where(name: params[:name]).order(params[:sort])',
        'User.where("age > #{params[:age].to_i} AND team_id = #{team.id}")',
        'User.where("#{Team.table_name}.name = #{connection.quote(name)}")',
        'def by\n  %w[name age].include?(params[:by]) ? params[:by] : "id"\nend\n\ndef index\n  User.order("#{by} DESC")\nend',
        'by = User.column_names.include?(params[:by]) ? params[:by] : "id"\nUser.order("#{by} DESC")',
        'way = if params[:up] then "ASC" else "DESC" end\nUser.order("name #{way}")',
        'db.exec_params("SELECT * FROM users WHERE name = $1", [name])',
        'User.where("id IN (#{params[:ids].map(&:to_i).join(",")})")',
      ],
      'app/reports.rb': ['User.from(User.where(name: params[:name]), :users)'],
    },
  },
  'shell-injection': {
    fires: {
      'app/files.rb': [
        'Open3.pipeline("zcat all.gz", "grep #{word}")',
        'IO.read("|ls #{folder}")',
        'system("ls #{folder}")',
        'listing = `ls #{folder}`',
        '%x(tar xf #{name})',
        'Open3.capture2("convert " + name, stdin_data: image)',
        'system("sh", "-c", "ls #{folder}")',
        'IO.popen(params[:command], "r")',
        'class Tools\ndef ready\n  found?("xclip")\nend\ndef found?(name)\n  system("which #{name}")\nend\nend',
      ],
    },
    lowered: {
      'app/hooks.rb': [
        'def run(command)\n  system(command)\nend',
        '`#{git} --version`',
        '`op signin #{to_options(account: account)}`',
      ],
      'lib/list.rb': ['system("ls #{ARGV.first}")', 'system("#{Shop.conf[:PAGER]} -R #{Shop.config.log}")'],
    },
    silent: {
      'app/files.rb': [
        'Open3.pipeline(["grep", word], "sort")',
        '`ps -p #{worker_pid}`',
        'recipe = Tempfile.new\nsystem("make -f #{recipe.path}")',
        'system("ls", folder)',
        'system("ls #{Shellwords.escape(folder)} #{other.shellescape}")',
        'IO.popen(["git", "log", "#{from}..#{to}"])',
        'system(*words)',
        'hint = "run `ls #{folder}`"',
        '`kill #{Process.pid}`',
        'connection.exec("VACUUM #{name}")',
      ],
    },
  },
  'tls-verification-off': {
    fires: {
      'app/client.rb': [
        "config.smtp_settings = { openssl_verify_mode: 'none' }",
        'Excon.defaults[:ssl_verify_peer] = false',
        'http.verify_mode = OpenSSL::SSL::VERIFY_NONE',
        'Faraday.new(url, ssl: { verify: false })',
        'HTTParty.get(url, verify: false)',
        'context.verify_hostname = false',
        'context.verify_mode = OpenSSL::SSL::VERIFY_NONE\nsocket.post_connection_check(host)',
      ],
    },
    lowered: { 'app/client.rb': ['http.verify_mode = OpenSSL::SSL::VERIFY_NONE if options[:insecure]'] },
    silent: {
      'app/client.rb': [
        'http.verify_mode = OpenSSL::SSL::VERIFY_PEER',
        'record.save(verify: false)',
        'context.verify_hostname = false\nsocket.post_connection_check(host)',
      ],
    },
  },
  'unsafe-deserialization': {
    fires: {
      'app/session.rb': ['Marshal.load(Base64.decode64(params[:user]))', 'YAML.unsafe_load(request.body.read)'],
    },
    lowered: { 'app/cache.rb': ['Marshal.load(File.binread(path))'] },
    silent: {
      'app/session.rb': [
        'YAML.safe_load(params[:text])',
        'Marshal.load(Marshal.dump(cart))',
        'YAML.load(File.read(path))',
      ],
    },
  },
  'focused-test': {
    fires: {
      'spec/cart_spec.rb': [
        'fit "adds tax" do\nend',
        'describe Cart, :focus do\nend',
        'focus "adds tax" do\nend',
        'RSpec.feature "Cart", focus: true do\nend',
      ],
      'test/cart_test.rb': ['focus\ndef test_tax\nend'],
    },
    silent: {
      'spec/cart_spec.rb': [
        'focus "#name"',
        'it "keeps the focus" do\nend',
        'fit "cover", image',
        'config.filter_run_when_matching :focus',
      ],
    },
  },
  'empty-catch': {
    fires: { 'app/save.rb': ['begin\n  save\nrescue => error\nend'] },
    silent: {
      'app/save.rb': [
        'begin\n  File.delete(path)\nrescue Errno::ENOENT\nend',
        'begin\n  save\nrescue\n  # The cache is optional.\nend',
      ],
    },
  },
  'debug-output': {
    fires: {
      'app/cart.rb': ['binding.pry', 'pp cart', 'puts cart.inspect'],
      'app/trace.rb': ['puts "DEBUG: #{cart}"'],
    },
    silent: { 'app/cart.rb': ['p = cart.price', 'puts "Saved"', 'logger.debug(cart)'] },
  },
};
