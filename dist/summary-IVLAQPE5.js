import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{m as a,n as b,o as c}from"./chunk-DTKDF5RC.js";import"./chunk-LDMLKYPA.js";import"./chunk-32FLYV4E.js";c();export{b as headline,a as renderSummary};
