import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a}from"./chunk-DF6IT25I.js";import"./chunk-OOEDKO62.js";export default a();
