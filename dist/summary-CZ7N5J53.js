import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{m as a,n as b,o as c}from"./chunk-MRPYONF6.js";import"./chunk-Z53VTBN4.js";import"./chunk-7OUZ7VWW.js";c();export{b as headline,a as renderSummary};
