import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{d as o,e as r}from"./chunk-KLP45QPB.js";import"./chunk-5RRNHKEH.js";import"./chunk-J5X6KZPQ.js";import"./chunk-LBISUZXW.js";import"./chunk-KOCQ4KQR.js";import"./chunk-HSK2TXDP.js";import"./chunk-GP23GDCB.js";export{r as headline,o as renderSummary};
