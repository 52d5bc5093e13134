import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{c as a,d as b}from"./chunk-YWU2XCNR.js";import"./chunk-32FLYV4E.js";export{b as fullName,a as openRevision};
