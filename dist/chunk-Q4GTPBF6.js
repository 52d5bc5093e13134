import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
var n=`import { total } from './cart.js';
total([]);
`,b={id:"broken-call",severity:"major",title:"A call no longer fits a changed signature",rationale:"The change alters the parameters of a function, method or constructor, and a call still passes the old ones. The rule runs in context and deep modes. It is minor where the call may mean another function, or may work as it is.",advice:"Update each call, or keep the old form working with a default value.",languages:["JavaScript","TypeScript","Python"],examples:{fires:[{path:"src/cart.ts",before:`export function total(items: Item[]) {}
`,code:`export function total(items: Item[], taxRate: number) {}
`,others:{"src/pay.ts":n}},{path:"shop/cart.py",before:`def total(items, tax=0): ...
`,code:`def total(items, tax_rate=0): ...
`,others:{"shop/pay.py":`from .cart import total
total([], tax=1)
`}}],lowered:[{path:"src/cart.js",before:`export const total = (items) => price(items);
`,code:`export const total = (items, currency) => price(items, currency);
`,others:{"src/pay.js":n}}],silent:[{path:"src/cart.ts",before:`export function total(items: Item[]) {}
`,code:`export function total(items: Item[], taxRate = 0) {}
`,others:{"src/pay.ts":n}},{path:"src/cart.js",before:`export const total = (items) => price(items);
`,code:`export const total = (items, options) => price(items, options?.currency);
`,others:{"src/pay.js":n}}]}};var r=`export function total(items) {}
`,s=`export function sum(items) {}
`,g={id:"broken-import",severity:"major",title:"An export or file is gone but is still imported",rationale:"Another file imports a name or a file that the change removes or renames, so it no longer loads or compiles. The rule runs in context and deep modes. It is minor where the import can only be guessed, or may never run.",advice:"Update each use, or keep the old name as an alias.",languages:["JavaScript","TypeScript","Python"],examples:{fires:[{path:"src/cart.ts",before:r,code:s,others:{"src/pay.ts":`import { total } from './cart';
`}},{path:"shop/cart.py",before:`def total(items): ...
`,code:`def price(items): ...
`,others:{"shop/pay.py":`from . import cart
cart.total([])
`}}],lowered:[{path:"src/cart.js",before:r,code:s,others:{"src/pay.js":`import { total } from '@/cart';
`}}],silent:[{path:"src/cart.ts",before:r,code:`export { total } from './prices';
`,others:{"src/prices.ts":r,"src/pay.ts":`import { total } from './cart';
`}},{path:"src/cart.ts",before:r,code:s,others:{"src/stats.ts":r,"src/pay.ts":`import { total } from './stats';
`}}]}};var _={id:"orphaned-key",severity:"minor",title:"A key, variable or event is gone but is still used",rationale:"The change removes the last definition of a config key or an environment variable, or the last emitter of an event, while other code still reads it or listens for it. Nothing fails loudly: the reader gets no value and the listener never runs. The rule runs in context and deep modes.",advice:"Update each use, or keep the old name until they are.",languages:["JavaScript","TypeScript","Python","Go","Java","config files"],examples:{fires:[{path:"config/app.yml",before:`retry_limit: 3
`,code:`max_retries: 3
`,others:{"app/jobs.py":`limit = config["retry_limit"]
`}},{path:"src/orders.js",before:`bus.emit('order.paid', order);
`,code:`bus.emit('order.settled', order);
`,others:{"src/mail.js":`bus.on('order.paid', sendReceipt);
`}},{path:"Dockerfile",before:`ENV QUEUE_URL=redis://queue
`,code:`ENV BROKER_URL=redis://queue
`,others:{"src/queue.js":`connect(process.env.QUEUE_URL);
`}}],silent:[{path:"src/orders.js",before:`bus.emit('order.paid', order);
`,code:`bus.emit('order.settled', order);
`,others:{"src/mail.js":`bus.on('order.paid', sendReceipt);
`,"src/gifts.js":`bus.emit('order.paid', gift);
`}},{path:"config/app.yml",before:`timeout: 3
`,code:`deadline: 3
`,others:{"app/jobs.py":`wait(socket.timeout)
`}}]}};var c=/^(jsx_text|regex_pattern|html_comment)$|string_(fragment|content|literal_content)$|comment$/,l=/^(string|template_string|string_literal|interpreted_string_literal|raw_string_literal)$/,p=/^(arrow_function|func_literal|lambda|lambda_expression|(generator_)?function(_expression)?)$/,a=/^((generator_)?function|method|constructor)_(declaration|definition)$/,d=/^(statement_block|block|statement_list|class_body|constructor_body|program|module|source_file)$/,m=e=>e.type.endsWith("comment"),u=e=>e.isNamed&&l.test(e.type),f=e=>e.isNamed&&d.test(e.type);function j(e){return e.isNamed&&(p.test(e.type)||a.test(e.type))}function k(e){return!c.test(e.type)&&!u(e)&&e.type!=="escape_sequence"}function*i(e){let t=e.parent;for(let o=0;t&&o<100;o++)yield t,t=t.parent}function h(e,t){for(let o of i(e))if(t(o))return o}function I(e){let t=e;for(let o of i(e)){if(f(o))break;t=o}return t}function y(e,t){return e?.childForFieldName(t)??void 0}function R(e){return e?.namedChildren.filter(t=>!m(t))??[]}function w(e,t){return e.startIndex<=t.startIndex&&t.endIndex<=e.endIndex}function T(e){return e.startPosition.row+1}function U(e){let t=h(e,o=>a.test(o.type));return y(t,"name")?.text??""}export{b as a,g as b,m as c,u as d,f as e,j as f,k as g,i as h,h as i,I as j,y as k,R as l,w as m,T as n,U as o,_ as p};
