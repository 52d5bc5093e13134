import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{Ge as e,Le as r,Me as o}from"./chunk-RDXARGUS.js";o();r();var i=e;export{i as review};
