import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{ua as o,va as r,wa as m,xa as p,ya as t,za as e}from"./chunk-LBISUZXW.js";import"./chunk-KOCQ4KQR.js";import"./chunk-HSK2TXDP.js";import"./chunk-GP23GDCB.js";export{e as cacheDirFor,t as connectModel,r as loadSettings,p as openSession,m as secretsOf,o as setUpRun};
