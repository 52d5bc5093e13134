import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{La as o,Ma as r,Na as m}from"./chunk-GBY7THPG.js";import"./chunk-KOCQ4KQR.js";import"./chunk-XVXOCJDO.js";import"./chunk-GP23GDCB.js";export{o as buildReport,r as reportRecord,m as unreviewedReport};
