import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c,d}from"./chunk-ZHYPHTBU.js";import"./chunk-RDXARGUS.js";d();export{b as inertLine,a as inertMarkdown,c as inertPlainText};
