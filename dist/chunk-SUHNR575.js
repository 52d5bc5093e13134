import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
var e=["none","minimal","low","medium","high","xhigh","max"];function t(o){return o==="none"||o==="minimal"?"low":o}export{e as a,t as b};
