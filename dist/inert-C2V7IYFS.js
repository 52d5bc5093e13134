import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c}from"./chunk-6XIK5253.js";import"./chunk-GLZKQKPU.js";c();export{b as inertLine,a as inertMarkdown};
