import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{d as o,e as r}from"./chunk-OXTWIBJV.js";import"./chunk-RRUQEQRC.js";import"./chunk-MHH7JFHD.js";import"./chunk-GBY7THPG.js";import"./chunk-KOCQ4KQR.js";import"./chunk-XVXOCJDO.js";import"./chunk-GP23GDCB.js";export{r as headline,o as renderSummary};
