import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{a as o,b as r,c as m}from"./chunk-ITHAE42N.js";import"./chunk-RRUQEQRC.js";import"./chunk-MHH7JFHD.js";import"./chunk-GBY7THPG.js";import"./chunk-KOCQ4KQR.js";import"./chunk-XVXOCJDO.js";import"./chunk-GP23GDCB.js";export{r as agentBlock,m as describeRecheck,o as renderForAgent};
