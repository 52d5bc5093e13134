import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{ab as e}from"./chunk-LBISUZXW.js";import"./chunk-KOCQ4KQR.js";import"./chunk-HSK2TXDP.js";import"./chunk-GP23GDCB.js";var r=e;export{r as review};
