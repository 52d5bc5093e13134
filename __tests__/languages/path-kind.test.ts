import { expect, test } from '@jest/globals';
import {
  holdsExamples,
  isChore,
  isProse,
  isTest,
  isTestOrExample,
  testSubject,
} from '../../src/languages/path-kind.js';

const words = (list: string) => list.trim().split(/\s+/);

test.each(
  words(`src/api/docs/route.js src/ab-tests/a.js src/ab-testing/a.js ab-tests/a.js app/models/ab_test.rb abtest/a.go
    app/docs/page.tsx api/samples/list.py src/lab-tests/order.js app/api/test/route.ts pages/api/fixtures/[id].js
    src/main/java/com/example/testing/Db.java apps/docs/server.js src/specs/size.js latest/a.go src/contest.js
    lib/engine/_row_cy.py app/user_stories.rb app/models/lab_test.rb app/controllers/tests/a.rb
    app/Models/BloodTest.php`),
)('%s is live code', (path) => expect([isTestOrExample(path), holdsExamples(path)]).toEqual([false, false]));

test.each(
  words(`test/a.js src/__tests__/a.js src/a.test.ts a_test.go spec/a_spec.rb src/test/java/A.java src/integration-tests/a.js
    tokio-test/src/lib.rs net/httptest/a.go t/a.t pkg/test_a.py src/fixtures/a.json Shop.Tests/Cart.cs
    app/api/a/route.test.ts tests/app/a/page.tsx src/ab-tests/a.test.js test/app/models/a_test.rb
    app/models/__tests__/a.js testsetup/certs/ca.key src/Shop.Tests.Integration/Db.cs`),
)('%s is a test', (path) => expect(isTest(path)).toBe(true));

test.each(words('docs/a.js examples/src/a.js packages/app/examples/a.js benchmarks/a.py'))('%s is an example', (path) =>
  expect([isTest(path), isTestOrExample(path)]).toEqual([false, true]),
);

test.each(
  words(
    '.env.example config.yml.dist README.md src/fakeServer.js src/locales/en.json demo/a.js db/sample_data/a.rb phpunit.xml ci/phpunit/mysql.xml',
  ),
)('%s may hold made-up credentials', (path) => expect(holdsExamples(path)).toBe(true));

test('a list of dependencies is not prose', () => {
  expect(words('a.txt NEWS requirements-dev.txt CMakeLists.txt').filter(isProse)).toEqual(['a.txt', 'NEWS']);
});

test('a test is named after its subject', () => {
  expect(words('a/cart.test.js test_cart.py cart.js').map(testSubject)).toEqual(['cart', 'cart', undefined]);
});

test('a script in bin is a chore, unless it looks like a command that is installed', () => {
  const paths = words('bin/release.js bin/helpers/git.py bin/cli.js bin/www bin/tool src/bin/serve.rs');
  expect(paths.filter(isChore)).toEqual(['bin/release.js', 'bin/helpers/git.py']);
});
