import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c}from"./chunk-Z53VTBN4.js";import"./chunk-7OUZ7VWW.js";c();export{b as inertLine,a as inertMarkdown};
