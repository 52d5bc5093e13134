import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{a,b,c,d,e,f,g,h,i,j,k,l}from"./chunk-ZYCBQKN6.js";import"./chunk-GP23GDCB.js";export{a as buffer,b as child_process,c as crypto,d as events,e as fs,f as os,g as path,h as readline,i as stream,j as util,k as worker_threads,l as zlib};
