import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c}from"./chunk-7T5APBO7.js";import"./chunk-IWVWUCBQ.js";import"./chunk-HBFE55GW.js";c();export{a as parseConfig,b as parseSettings};
