import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{G as n}from"./chunk-UVDEYJQQ.js";var s=n().positive().optional().catch(void 0),r=e=>e.optional().catch(void 0);function d(e,o){return o.flatMap(a=>{let t=e.safeParse(a);return t.success?[t.data]:[]})}export{s as a,r as b,d as c};
