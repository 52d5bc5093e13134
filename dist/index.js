import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{ab as e}from"./chunk-GBY7THPG.js";import"./chunk-KOCQ4KQR.js";import"./chunk-XVXOCJDO.js";import"./chunk-GP23GDCB.js";var r=e;export{r as review};
