import type { RuleDoc } from './rule.js';

const caller = "import { total } from './cart.js';\ntotal([]);\n";

export const brokenCall: RuleDoc = {
  id: 'broken-call',
  severity: 'major',
  title: 'A call no longer fits a changed signature',
  rationale:
    'The change alters the parameters of a function, method or constructor, and a call still passes the old ones. The rule runs in context and deep modes. It is minor where the call may mean another function, or may work as it is.',
  advice: 'Update each call, or keep the old form working with a default value.',
  languages: ['JavaScript', 'TypeScript', 'Python'],
  examples: {
    fires: [
      {
        path: 'src/cart.ts',
        before: 'export function total(items: Item[]) {}\n',
        code: 'export function total(items: Item[], taxRate: number) {}\n',
        others: { 'src/pay.ts': caller },
      },
      {
        path: 'shop/cart.py',
        before: 'def total(items, tax=0): ...\n',
        code: 'def total(items, tax_rate=0): ...\n',
        others: { 'shop/pay.py': 'from .cart import total\ntotal([], tax=1)\n' },
      },
    ],
    lowered: [
      {
        path: 'src/cart.js',
        before: 'export const total = (items) => price(items);\n',
        code: 'export const total = (items, currency) => price(items, currency);\n',
        others: { 'src/pay.js': caller },
      },
    ],
    silent: [
      {
        path: 'src/cart.ts',
        before: 'export function total(items: Item[]) {}\n',
        code: 'export function total(items: Item[], taxRate = 0) {}\n',
        others: { 'src/pay.ts': caller },
      },
      {
        path: 'src/cart.js',
        before: 'export const total = (items) => price(items);\n',
        code: 'export const total = (items, options) => price(items, options?.currency);\n',
        others: { 'src/pay.js': caller },
      },
    ],
  },
};
