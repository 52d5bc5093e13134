import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{f as $}from"./chunk-5RRNHKEH.js";import{a as p}from"./chunk-KOCQ4KQR.js";import{g as f,n as u,u as y}from"./chunk-HSK2TXDP.js";var h=3500;function v(i){return i.findings.filter(e=>e.status==="open").map(e=>{let{path:n,line:l,endLine:r,blocking:s,severity:c}=e,a=[e.title,e.body,e.failure&&`Failure: ${e.failure}`].filter(Boolean).join(`

`),t=y(e)?"If it is no secret":"If this is wrong",o=s?`

${t}, somebody with write access can comment: ${$(e.id)}`:"";return{path:n,...e.side==="RIGHT"?{line:l,endLine:r}:{line:1,endLine:1},level:s?"failure":c==="minor"?"warning":"notice",title:p(`${c}: ${e.rule} [${e.id}]`),message:`${f(p(a),h)}${o}`}})}function T({findings:i},e){let n=i.filter(({status:t})=>t==="open"),l=u(n,({rule:t,path:o,source:m,id:d})=>m==="model"?d:`${t} ${o}`),r=new Map([...l.values()].flatMap(t=>t.map((o,m)=>[o,m]))),s=n.toSorted((t,o)=>(r.get(t)??0)-(r.get(o)??0)),a=[...u(v({findings:s}),({level:t})=>t)].flatMap(([t,o])=>o.slice(0,Math.max(0,e[t])));return{shown:a,left:n.length-a.length}}export{v as a,T as b};
