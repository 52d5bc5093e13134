import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a,b,c}from"./chunk-C336R6HL.js";import"./chunk-WTLGUHMI.js";import"./chunk-S6T46CJZ.js";import"./chunk-SMEQHMS3.js";import"./chunk-FEG2OP6T.js";c();export{a as openai,b as openaiCompatible};
