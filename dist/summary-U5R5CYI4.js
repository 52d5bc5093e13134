import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{d as o,e as r}from"./chunk-ZD2VSLBR.js";import"./chunk-F3UISDA3.js";import"./chunk-2HIEISVG.js";import"./chunk-WUZYIYMU.js";import"./chunk-4GWJWRZK.js";import"./chunk-TS6HTZPW.js";import"./chunk-T6E7Y25J.js";import"./chunk-GP23GDCB.js";export{r as headline,o as renderSummary};
