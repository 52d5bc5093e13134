import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c}from"./chunk-4TV2NIXA.js";import"./chunk-JP5SEMWH.js";import"./chunk-BFTFJKXA.js";c();export{a as parseConfig,b as parseSettings};
