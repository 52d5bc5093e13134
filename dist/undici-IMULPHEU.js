import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a}from"./chunk-6SFKEPZY.js";import"./chunk-5TC3EEIG.js";export default a();
