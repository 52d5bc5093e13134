import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{Ve as e,b as n}from"./chunk-FEG2OP6T.js";function d(t){return t.endsWith("[bot]")}var s,i,r,a,o=n(()=>{"use strict";e();s="ghost",i=/^#?[1-9]\d{0,8}$/,r="<!-- ai-review:",a=`${r}finding`});export{s as a,i as b,r as c,a as d,d as e,o as f};
