import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a}from"./chunk-EZJ6YOK7.js";import"./chunk-ZECL2G3U.js";export default a();
