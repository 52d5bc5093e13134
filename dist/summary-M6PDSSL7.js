import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{m as a,n as b,o as c}from"./chunk-IKQXTF7M.js";import"./chunk-QC3HARFB.js";import"./chunk-BFTFJKXA.js";c();export{b as headline,a as renderSummary};
