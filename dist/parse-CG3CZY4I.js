import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c}from"./chunk-KDJ6QXQC.js";import"./chunk-SOD6KLTE.js";import"./chunk-GLZKQKPU.js";c();export{a as parseConfig,b as parseSettings};
