import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{d as o,e as r}from"./chunk-HR7HEC5Q.js";import"./chunk-5HBQNSP6.js";import"./chunk-A3TXUCBB.js";import"./chunk-KP5DPCZB.js";import"./chunk-4GWJWRZK.js";import"./chunk-BJDFAJRU.js";import"./chunk-T6E7Y25J.js";import"./chunk-GP23GDCB.js";export{r as headline,o as renderSummary};
