import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
function u(e,m){let t=new Map;for(let n of e){let o=m(n),r=t.get(o);r?r.push(n):t.set(o,[n])}return t}function I(e){return[...new Set(e)]}export{u as a,I as b};
