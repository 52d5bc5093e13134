import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
var n="ghost",r=/^#?[1-9]\d{0,8}$/;var t="<!-- ai-review:",o=`${t}finding`;function s(e){return e.endsWith("[bot]")}export{n as a,r as b,t as c,o as d,s as e};
