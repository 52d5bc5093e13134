import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{d as a,e as b,f as c}from"./chunk-IOIPVDCV.js";import"./chunk-RDXARGUS.js";c();export{b as fullName,a as openRevision};
