import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c}from"./chunk-QC3HARFB.js";import"./chunk-BFTFJKXA.js";c();export{b as inertLine,a as inertMarkdown};
