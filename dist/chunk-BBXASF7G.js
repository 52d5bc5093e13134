import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
function r(n,e){return n==="RIGHT"?e.newLine:e.oldLine}function t(n){return n.hunks.flatMap(e=>e.lines)}export{r as a,t as b};
