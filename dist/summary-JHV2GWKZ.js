import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{m as a,n as b,o as c}from"./chunk-CPJXNRFV.js";import"./chunk-7C3N535T.js";import"./chunk-XIUBQUCJ.js";c();export{b as headline,a as renderSummary};
