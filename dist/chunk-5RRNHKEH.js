import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{a as g,b as o,c as l}from"./chunk-J5X6KZPQ.js";import{c,d}from"./chunk-KOCQ4KQR.js";import{j as a,k as p,u}from"./chunk-HSK2TXDP.js";var x=4e3,$={critical:"\u{1F6D1}",major:"\u{1F534}",minor:"\u{1F7E1}",info:"\u{1F535}"};function S(e){return`${$[e]} **${e}**`}function f({path:e,line:n},t){let r=c(`${e}:${n}`);if(!t)return r;let i=encodeURIComponent(e.replace(new RegExp("\\p{Surrogate}","gu"),"")).replaceAll("%2F","/");return`[${r}](${t}/${i.replaceAll("(","%28").replaceAll(")","%29")}#L${n})`}function k(e,n){return f(e,e.status==="open"&&e.side==="RIGHT"?n:void 0)}function v({source:e,title:n},t=300){return e==="sarif"?l(p(n),t):o(n,t)}function h({source:e,body:n}){return e==="sarif"?l(n):g(n)}function B(e){return`/ai-review dismiss ${e} <reason>`}function C(e,{suggest:n=!1}={}){let{failure:t,fix:r}=e,i=r!==void 0&&r.length<=x,s=i&&d(r),m=i&&(r===""||s.toString().includes(`
${r}
`));return a(h(e),t&&`**How it fails:** ${o(t,1e3)}`,i&&n&&e.committable&&m?d(r,"suggestion").replace(/\n\n(`+)$/,r===""?`
$1`:"$&"):r&&s&&`**Proposed fix:**

${s}`)}function L({evidence:e=[]},n){let t=e.slice(0,10).map(r=>f(r,n));return t.length>0?`See ${t.join(", ")}`:void 0}var F={"code-gone":"Fixed: the code was changed or removed.","not-reported":"Fixed: the new code was checked, and the problem is gone.","fixed-elsewhere":"Fixed by a change elsewhere in this pull request."};function P(e){let{dismissal:n,closedBecause:t}=e;return t==="silenced"?"Silenced by an `ai-review-ignore` comment. The code is not fixed.":t==="settings"?"No longer checked: the base branch's settings now exempt this code.":n?`Dismissed by ${c(n.by)}${n.note&&`: ${o(n.note)}`}`:u(e)?"Fixed. Git history still holds the secret, so rotate it.":(t&&F[t])??"Fixed"}function A(e,n){return`<details><summary>${e}</summary>

${n}

</details>`}export{S as a,f as b,k as c,v as d,h as e,B as f,C as g,L as h,P as i,A as j};
