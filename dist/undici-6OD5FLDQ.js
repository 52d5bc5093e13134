import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a}from"./chunk-2EGM5PRR.js";import"./chunk-HBFE55GW.js";export default a();
