import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{d as o,e as r}from"./chunk-QDSWYDIM.js";import"./chunk-SWBZLBQX.js";import"./chunk-EEOT4MSA.js";import"./chunk-KDIVFZRK.js";import"./chunk-4GWJWRZK.js";import"./chunk-WRLHJJBV.js";import"./chunk-T6E7Y25J.js";import"./chunk-GP23GDCB.js";export{r as headline,o as renderSummary};
