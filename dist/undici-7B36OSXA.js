import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a}from"./chunk-DRVZZA2D.js";import"./chunk-7OUZ7VWW.js";export default a();
