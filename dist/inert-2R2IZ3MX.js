import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c}from"./chunk-EOCY5GRT.js";import"./chunk-5TC3EEIG.js";c();export{b as inertLine,a as inertMarkdown};
