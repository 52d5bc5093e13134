import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c,d}from"./chunk-VOMCJWCJ.js";import"./chunk-SXFJJLXY.js";import"./chunk-76K4M5IC.js";import"./chunk-ZECL2G3U.js";d();export{b as agentBlock,c as describeRecheck,a as renderForAgent};
