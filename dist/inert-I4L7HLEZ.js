import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{a as o,b as r,c as m}from"./chunk-J5X6KZPQ.js";import"./chunk-LBISUZXW.js";import"./chunk-KOCQ4KQR.js";import"./chunk-HSK2TXDP.js";import"./chunk-GP23GDCB.js";export{r as inertLine,o as inertMarkdown,m as inertPlainText};
