import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{a as o,b as r,c as m}from"./chunk-3SUD7ZB7.js";import"./chunk-WSYGKQW6.js";import"./chunk-4GWJWRZK.js";import"./chunk-3EYB7XN7.js";import"./chunk-T6E7Y25J.js";import"./chunk-GP23GDCB.js";export{r as inertLine,o as inertMarkdown,m as inertPlainText};
