import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{e as a,f as b,g as c}from"./chunk-7JTUSVLZ.js";import"./chunk-FI4Z4VWX.js";import"./chunk-WC2NTFPE.js";import"./chunk-FEG2OP6T.js";c();export{b as headline,a as renderSummary};
