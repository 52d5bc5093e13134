import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{Ra as o,Sa as r}from"./chunk-WSYGKQW6.js";import"./chunk-4GWJWRZK.js";import"./chunk-3EYB7XN7.js";import"./chunk-T6E7Y25J.js";import"./chunk-GP23GDCB.js";export{o as loadModelCode,r as reviewWithModel};
