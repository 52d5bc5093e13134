import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c}from"./chunk-FJGH7UTE.js";import"./chunk-THASJSTE.js";import"./chunk-32FLYV4E.js";c();export{a as parseConfig,b as parseSettings};
