import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a}from"./chunk-IB3KVOLS.js";import"./chunk-FEG2OP6T.js";export default a();
