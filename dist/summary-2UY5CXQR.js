import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{d as o,e as r}from"./chunk-GLGSTAYM.js";import"./chunk-HF2TMBEM.js";import"./chunk-5PLR3KID.js";import"./chunk-2FM4OZXR.js";import"./chunk-KOCQ4KQR.js";import"./chunk-Y5QGSYYB.js";import"./chunk-GP23GDCB.js";export{r as headline,o as renderSummary};
