import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{Pe as e,Ue as r,Ve as o}from"./chunk-FEG2OP6T.js";o();r();var i=e;export{i as review};
