import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a}from"./chunk-756SIPAZ.js";import"./chunk-32FLYV4E.js";export default a();
