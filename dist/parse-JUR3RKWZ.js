import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c}from"./chunk-UHKQ2VSY.js";import"./chunk-5UF7WG77.js";import"./chunk-5TC3EEIG.js";c();export{a as parseConfig,b as parseSettings};
