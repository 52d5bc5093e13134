import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{Wa as o,Xa as r,Ya as m}from"./chunk-2FM4OZXR.js";import"./chunk-KOCQ4KQR.js";import"./chunk-Y5QGSYYB.js";import"./chunk-GP23GDCB.js";export{o as buildReport,r as reportRecord,m as unreviewedReport};
