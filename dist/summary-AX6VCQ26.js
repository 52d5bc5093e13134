import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{m as a,n as b,o as c}from"./chunk-EJ766OGD.js";import"./chunk-EOCY5GRT.js";import"./chunk-5TC3EEIG.js";c();export{b as headline,a as renderSummary};
