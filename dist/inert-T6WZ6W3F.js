import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c,d}from"./chunk-WC2NTFPE.js";import"./chunk-FEG2OP6T.js";d();export{b as inertLine,a as inertMarkdown,c as inertPlainText};
