import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{Sa as o,Ta as r}from"./chunk-2FM4OZXR.js";import"./chunk-KOCQ4KQR.js";import"./chunk-Y5QGSYYB.js";import"./chunk-GP23GDCB.js";export{o as loadModelCode,r as reviewWithModel};
