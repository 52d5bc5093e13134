import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
var e=["bug","security","performance","maintainability","testing","style"],t=["approve","comment","request_changes"];export{e as a,t as b};
