import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
function u(n){return t(`${JSON.stringify(n,null,2)}
`)}function t(n){return n.replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]|(?<=#)#(?=\[)/g,r=>`\\u${r.charCodeAt(0).toString(16).padStart(4,"0")}`)}export{u as a,t as b};
