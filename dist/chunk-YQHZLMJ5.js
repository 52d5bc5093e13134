import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
var e=["text","json","markdown","sarif"],n=["open","fixed","dismissed"];export{e as a,n as b};
