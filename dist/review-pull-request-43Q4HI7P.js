import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import"./chunk-2FM4OZXR.js";import"./chunk-KOCQ4KQR.js";import{_b as o}from"./chunk-Y5QGSYYB.js";import"./chunk-GP23GDCB.js";export{o as reviewPullRequest};
