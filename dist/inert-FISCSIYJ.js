import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{a as o,b as r,c as m}from"./chunk-2HIEISVG.js";import"./chunk-WUZYIYMU.js";import"./chunk-4GWJWRZK.js";import"./chunk-TS6HTZPW.js";import"./chunk-T6E7Y25J.js";import"./chunk-GP23GDCB.js";export{r as inertLine,o as inertMarkdown,m as inertPlainText};
