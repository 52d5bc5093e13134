import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c,d}from"./chunk-EYNHDKMM.js";import"./chunk-FI4Z4VWX.js";import"./chunk-WC2NTFPE.js";import"./chunk-FEG2OP6T.js";d();export{b as agentBlock,c as describeRecheck,a as renderForAgent};
