import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{d as a,e as b,f as c}from"./chunk-CUPM5XUX.js";import"./chunk-FEG2OP6T.js";c();export{b as fullName,a as openRevision};
