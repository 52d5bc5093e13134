import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a as s}from"./chunk-HXZYZNSN.js";import{buffer as d}from"node:stream/consumers";var f={pass:0,blocked:1,uncovered:2,error:2},c="\r\x1B[K";function l(){let{stdout:n,stderr:o,env:e}=process,i=!1,t=()=>{i&&o.write(c),i=!1};return n.on("error",r=>{if(r.code!=="EPIPE")throw r}),{cwd:process.cwd(),env:e,colour:e.FORCE_COLOR?e.FORCE_COLOR!=="0":!!n.isTTY&&!e.NO_COLOR&&e.TERM!=="dumb",stdin:()=>d(process.stdin),print(r){t(),n.write(r===""||r.endsWith(`
`)?r:`${r}
`)},warn(r){t(),o.write(`ai-review: ${s(r)}
`)},progress(r){o.isTTY&&(o.write(c+s(r).slice(0,(o.columns||80)-1)),i=!0)},exitWith(r){process.exitCode=r}}}export{f as a,l as b};
