import type { RuleDoc } from './rule.js';

const total = 'export function total(items) {}\n';
const sum = 'export function sum(items) {}\n';

export const brokenImport: RuleDoc = {
  id: 'broken-import',
  severity: 'major',
  title: 'An export, file or Python method is gone but is still used',
  rationale:
    'Another file imports a name or a file that the change removes or renames, so it no longer loads or compiles, or Python code still reads a method or property that its class has lost. The rule runs in context and deep modes. It is minor where the import can only be guessed, or may never run.',
  advice: 'Update each use, or keep the old name as an alias.',
  languages: ['JavaScript', 'TypeScript', 'Python'],
  examples: {
    fires: [
      { path: 'src/cart.ts', before: total, code: sum, others: { 'src/pay.ts': "import { total } from './cart';\n" } },
      {
        path: 'shop/cart.py',
        before: 'def total(items): ...\n',
        code: 'def price(items): ...\n',
        others: { 'shop/pay.py': 'from . import cart\ncart.total([])\n' },
      },
    ],
    lowered: [
      { path: 'src/cart.js', before: total, code: sum, others: { 'src/pay.js': "import { total } from '@/cart';\n" } },
    ],
    silent: [
      {
        path: 'src/cart.ts',
        before: total,
        code: "export { total } from './prices';\n",
        others: { 'src/prices.ts': total, 'src/pay.ts': "import { total } from './cart';\n" },
      },
      {
        path: 'src/cart.ts',
        before: total,
        code: sum,
        others: { 'src/stats.ts': total, 'src/pay.ts': "import { total } from './stats';\n" },
      },
    ],
  },
};
