import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{a as g,b as o,c as l,d as b}from"./chunk-WC2NTFPE.js";import{Pb as c,Qb as d,Rb as F,Ve as f,b as $,fc as u,lc as y,v as a,w as p,z as h}from"./chunk-FEG2OP6T.js";function A(e){return`${w[e]} **${e}**`}function m({path:e,line:n},t){let r=c(`${e}:${n}`);if(!t)return r;let i=encodeURIComponent(e.replace(new RegExp("\\p{Surrogate}","gu"),"")).replaceAll("%2F","/");return`[${r}](${t}/${i.replaceAll("(","%28").replaceAll(")","%29")}#L${n})`}function E(e,n){return m(e,e.status==="open"&&e.side==="RIGHT"?n:void 0)}function I({source:e,title:n},t=300){return e==="sarif"?l(p(n),t):o(n,t)}function S({source:e,body:n}){return e==="sarif"?l(n):g(n)}function U(e){return`/ai-review dismiss ${e} <reason>`}function N(e,{suggest:n=!1}={}){let{failure:t,fix:r}=e,i=r!==void 0&&r.length<=R,s=i&&d(r),x=i&&(r===""||s.toString().includes(`
${r}
`));return a(S(e),t&&`**How it fails:** ${o(t,1e3)}`,i&&n&&e.committable&&x?d(r,"suggestion").replace(/\n\n(`+)$/,r===""?`
$1`:"$&"):r&&s&&`**Proposed fix:**

${s}`)}function T({evidence:e=[]},n){let t=e.slice(0,10).map(r=>m(r,n));return t.length>0?`See ${t.join(", ")}`:void 0}function j(e){let{dismissal:n,closedBecause:t}=e;return t==="silenced"?"Silenced by an `ai-review-ignore` comment. The code is not fixed.":t==="settings"?"No longer checked: the base branch's settings now exempt this code.":n?`Dismissed by ${c(n.by)}${n.note&&`: ${o(n.note)}`}`:u(e)?"Fixed. Git history still holds the secret, so rotate it.":(t&&k[t])??"Fixed"}function G(e,n){return`<details><summary>${e}</summary>

${n}

</details>`}var R,w,k,v=$(()=>{"use strict";f();y();F();h();b();R=4e3,w={critical:"\u{1F6D1}",major:"\u{1F534}",minor:"\u{1F7E1}",info:"\u{1F535}"};k={"code-gone":"Fixed: the code was changed or removed.","not-reported":"Fixed: the new code was checked, and the problem is gone.","fixed-elsewhere":"Fixed by a change elsewhere in this pull request."}});export{A as a,m as b,E as c,I as d,S as e,U as f,N as g,T as h,j as i,G as j,v as k};
