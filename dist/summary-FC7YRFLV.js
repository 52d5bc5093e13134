import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{k as a,l as b}from"./chunk-RS2X2VG6.js";import"./chunk-QREJVCGW.js";import"./chunk-KAS4YHIV.js";import"./chunk-HXZYZNSN.js";import"./chunk-VTPUBBW6.js";import"./chunk-OK77VNPP.js";import"./chunk-WN47HPUG.js";import"./chunk-OOEDKO62.js";export{b as headline,a as renderSummary};
