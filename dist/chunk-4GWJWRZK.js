import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{setFlagsFromString as t}from"node:v8";var o=2e9;function n(){t(`--wasm-tiering-budget=${o}`)}export{n as a};
