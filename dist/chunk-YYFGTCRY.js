import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{Tb as i,Ve as p,Xb as u,b as m,s as c,z as l}from"./chunk-FEG2OP6T.js";function k(o){let t=i(o);return{redact:t,async clip(n,r){for(let e=r+2*d;;e*=4){let s=await t(n.slice(0,e));if(e>=n.length||s.length>=r+d)return c(s,r)}}}}async function w(o,t,n){let r=new Set(n.flatMap(a=>a.split(`
`))),e=t.split(`
`),s=(await o.redact(e.map(a=>r.has(a)?"":a).join(`
`))).split(`
`);return e.map((a,f)=>r.has(a)?a:s[f]).join(`
`)}async function g(o,t){if(typeof t=="string")return await o.redact(t);if(typeof t!="object"||t===null)return t;let n=Array.isArray(t)?[]:{};for(let[r,e]of Object.entries(t))Reflect.set(n,r,await g(o,e));return n}var d,y=m(()=>{"use strict";p();l();u();d=2e4});export{k as a,w as b,g as c,y as d};
