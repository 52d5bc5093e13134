import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{ab as e}from"./chunk-WUZYIYMU.js";import"./chunk-4GWJWRZK.js";import"./chunk-TS6HTZPW.js";import"./chunk-T6E7Y25J.js";import"./chunk-GP23GDCB.js";var r=e;export{r as review};
