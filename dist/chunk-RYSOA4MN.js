import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{b as o}from"./chunk-T6E7Y25J.js";var d="The latest commit has not been reviewed.";async function c(e,t,s,i,r){for(let{id:n}of s)await e.dismissReview(t,n,i).catch(m=>r(o(m)))}export{d as a,c as b};
