import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{sa as o,ta as r,ua as m}from"./chunk-WUZYIYMU.js";import"./chunk-4GWJWRZK.js";import"./chunk-TS6HTZPW.js";import"./chunk-T6E7Y25J.js";import"./chunk-GP23GDCB.js";export{r as isText,o as revealHiddenText,m as unreadableAs};
