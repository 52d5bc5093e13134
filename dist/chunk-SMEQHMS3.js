import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{Va as r,Ve as o,b as s,wa as n}from"./chunk-FEG2OP6T.js";function m(e,a){return a.flatMap(c=>{let t=e.safeParse(c);return t.success?[t.data]:[]})}var i,u,d=s(()=>{"use strict";o();r();i=n().positive().optional().catch(void 0),u=e=>e.optional().catch(void 0)});export{i as a,u as b,m as c,d};
