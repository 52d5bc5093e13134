import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
var n={files:2e4,changeBytes:209715200,changeLines:4e6,addedBytesPerFile:2097152,fileBytes:52428800,configBytes:1048576};function t(e){return`${e/1048576} MB`}export{n as a,t as b};
