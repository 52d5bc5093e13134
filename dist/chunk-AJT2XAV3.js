import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{K as i}from"./chunk-WUZYIYMU.js";import{g as c}from"./chunk-T6E7Y25J.js";var p=2e4;function u(o){let t=i(o);return{redact:t,async clip(n,r){for(let e=r+2*p;;e*=4){let s=await t(n.slice(0,e));if(e>=n.length||s.length>=r+p)return c(s,r)}}}}async function g(o,t,n){let r=new Set(n.flatMap(a=>a.split(`
`))),e=t.split(`
`),s=(await o.redact(e.map(a=>r.has(a)?"":a).join(`
`))).split(`
`);return e.map((a,d)=>r.has(a)?a:s[d]).join(`
`)}async function f(o,t){if(typeof t=="string")return await o.redact(t);if(typeof t!="object"||t===null)return t;let n=Array.isArray(t)?[]:{};for(let[r,e]of Object.entries(t))Reflect.set(n,r,await f(o,e));return n}export{u as a,g as b,f as c};
