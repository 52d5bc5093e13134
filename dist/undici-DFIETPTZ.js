import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a}from"./chunk-7CVU6T2J.js";import"./chunk-RDXARGUS.js";export default a();
