import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a}from"./chunk-LIBI4OJA.js";import"./chunk-BFTFJKXA.js";export default a();
