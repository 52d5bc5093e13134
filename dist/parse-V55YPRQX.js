import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c}from"./chunk-TK5DSTJT.js";import"./chunk-4FMUUQSC.js";import"./chunk-7OUZ7VWW.js";c();export{a as parseConfig,b as parseSettings};
