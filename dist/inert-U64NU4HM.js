import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c}from"./chunk-Q2ZPIU46.js";import"./chunk-HBFE55GW.js";c();export{b as inertLine,a as inertMarkdown};
