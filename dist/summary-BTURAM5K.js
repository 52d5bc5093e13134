import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{m as a,n as b,o as c}from"./chunk-WS66JUT3.js";import"./chunk-6XIK5253.js";import"./chunk-GLZKQKPU.js";c();export{b as headline,a as renderSummary};
