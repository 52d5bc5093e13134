import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{a as o}from"./chunk-DKRKFC2K.js";import"./chunk-J2TBTLFZ.js";import"./chunk-YYFBXI3P.js";import"./chunk-RDOX5CPG.js";import"./chunk-7FRI6VPN.js";import"./chunk-2FM4OZXR.js";import"./chunk-KOCQ4KQR.js";import"./chunk-Y5QGSYYB.js";import"./chunk-GP23GDCB.js";export{o as indexRevision};
