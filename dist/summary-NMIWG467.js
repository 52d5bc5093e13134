import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{e as a,f as b,g as c}from"./chunk-BUAE4KF6.js";import"./chunk-IHFJ6PYQ.js";import"./chunk-ZHYPHTBU.js";import"./chunk-RDXARGUS.js";c();export{b as headline,a as renderSummary};
