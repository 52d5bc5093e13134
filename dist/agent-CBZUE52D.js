import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c,d}from"./chunk-K6ARDDJK.js";import"./chunk-IHFJ6PYQ.js";import"./chunk-ZHYPHTBU.js";import"./chunk-RDXARGUS.js";d();export{b as agentBlock,c as describeRecheck,a as renderForAgent};
