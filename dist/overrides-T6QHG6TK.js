import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{a as o,b as r}from"./chunk-Z7RQ5AE3.js";import"./chunk-52WZ7E57.js";import"./chunk-SUHNR575.js";import"./chunk-MPGPCC6P.js";import"./chunk-2FM4OZXR.js";import"./chunk-KOCQ4KQR.js";import"./chunk-Y5QGSYYB.js";import"./chunk-GP23GDCB.js";export{r as applyOverrides,o as chosenProvider};
