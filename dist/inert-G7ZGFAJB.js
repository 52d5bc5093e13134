import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c}from"./chunk-LDMLKYPA.js";import"./chunk-32FLYV4E.js";c();export{b as inertLine,a as inertMarkdown};
