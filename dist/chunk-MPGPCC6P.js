import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
var e=["diff","context","deep"];export{e as a};
