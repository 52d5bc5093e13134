import type { Examples } from '../pack.js';

export const examples: Examples = {
  'sql-concat': {
    fires: {
      'store/users.go': [
        'func find(name string) {\n\tdb.Query(fmt.Sprintf("SELECT * FROM users WHERE name = \'%s\'", name))\n}',
      ],
    },
    silent: {
      'store/users.go': [
        'func page(n int) {\n\tdb.Query(fmt.Sprintf("SELECT * FROM users LIMIT %d", n))\n}',
        'func active() {\n\tdb.Query("SELECT * FROM users WHERE status = \'" + StatusActive + "\'")\n}',
        'func some(ids []any) {\n\tps := make([]string, len(ids))\n\tfor i := range ids {\n\t\tps[i] = fmt.Sprintf("$%d", i+1)\n\t}\n\tdb.Query("SELECT * FROM users WHERE id IN ("+strings.Join(ps, ",")+")", ids...)\n}',
      ],
    },
  },
  'shell-injection': {
    fires: { 'files/list.go': ['func list(dir string) {\n\texec.Command("sh", "-c", "ls "+dir).Run()\n}'] },
    silent: { 'files/list.go': ['func list(dir string) {\n\texec.Command("sh", "-c", `ls "$1"`, "sh", dir).Run()\n}'] },
  },
  'tls-verification-off': {
    fires: { 'api/client.go': ['var config = &tls.Config{InsecureSkipVerify: true}'] },
    lowered: {
      'api/options.go': [
        'func set(name string) {\n\tswitch name {\n\tcase "insecure":\n\t\tconfig.InsecureSkipVerify = true\n\t}\n}',
      ],
      'apitest/client.go': ['var config = &tls.Config{InsecureSkipVerify: true}'],
    },
    silent: { 'api/client.go': ['var config = &tls.Config{InsecureSkipVerify: true, VerifyConnection: checkPin}'] },
  },
  'focused-test': {
    fires: { 'shop/cart_test.go': ['var _ = FDescribe("cart", func() {})'] },
  },
  'no-inner-html': {
    fires: { 'web/view.go': ['func bio(text string) any {\n\treturn template.HTML(text)\n}'] },
  },
  'empty-catch': {
    fires: { 'store/save.go': ['func run() {\n\tif err := save(); err != nil {\n\t}\n}'] },
  },
  'debug-output': {
    fires: { 'shop/cart.go': ['func add(item Item) {\n\tfmt.Println(item)\n}'] },
    silent: { 'shop/main.go': ['func main() {\n\tfmt.Println(total())\n}'] },
  },
};
