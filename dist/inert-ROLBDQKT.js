import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c}from"./chunk-7C3N535T.js";import"./chunk-XIUBQUCJ.js";c();export{b as inertLine,a as inertMarkdown};
