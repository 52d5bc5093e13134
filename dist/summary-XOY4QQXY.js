import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{m as a,n as b,o as c}from"./chunk-SBDGHOFN.js";import"./chunk-Q2ZPIU46.js";import"./chunk-HBFE55GW.js";c();export{b as headline,a as renderSummary};
