import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c}from"./chunk-Z6YFC4QW.js";import"./chunk-OAFIVAEU.js";import"./chunk-XIUBQUCJ.js";c();export{a as parseConfig,b as parseSettings};
