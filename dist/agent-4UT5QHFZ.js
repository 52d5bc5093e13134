import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{a as o,b as r,c as m}from"./chunk-FGU24W4A.js";import"./chunk-5RRNHKEH.js";import"./chunk-J5X6KZPQ.js";import"./chunk-LBISUZXW.js";import"./chunk-KOCQ4KQR.js";import"./chunk-HSK2TXDP.js";import"./chunk-GP23GDCB.js";export{r as agentBlock,m as describeRecheck,o as renderForAgent};
