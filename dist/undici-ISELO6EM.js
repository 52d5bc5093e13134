import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a}from"./chunk-ZKU25MFG.js";import"./chunk-XIUBQUCJ.js";export default a();
