import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{c as P}from"./chunk-AHVBBFVA.js";import{X as O,na as J}from"./chunk-SOD6KLTE.js";import{$c as j,Ca as R,Cd as a,Dc as h,Ec as Y,Fc as w,Ga as E,Gc as z,Qc as p,Rc as V,S as g,T as B,Xc as I,ad as X,e as K,ed as _,fd as Q,h as m,i as x,j as k,sc as H,td as C,ud as A,wd as Z}from"./chunk-GLZKQKPU.js";a();B();a();Y();k();import{lstat as te,mkdir as ne,readFile as oe,writeFile as ie}from"node:fs/promises";import{dirname as se,join as b}from"node:path";a();var v="OWNER/ai-review@v1",y="AI_REVIEW_API_KEY";function S(e){return`name: AI Code Review

# No path filter and no "if:". A filtered check never reports, and a skipped job counts as passing.
on:
  pull_request:
    # "edited" catches a changed base. Code that was already reviewed costs no tokens.
    types: [opened, synchronize, reopened, ready_for_review, edited]
  merge_group:

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: ai-review-\${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: \${{ github.event.action == 'synchronize' }}

jobs:
  ai-review:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: ${e.action}
${T(e)}`}function W(e){return`name: AI Code Review commands

on:
  issue_comment:
    types: [created]
  pull_request_review_comment:
    types: [created]

permissions:
  contents: read
  pull-requests: write
  actions: write # re-runs the review job, so that the required check follows a dismissal

jobs:
  # Never name this job ai-review: it is often skipped, and a skipped job satisfies a required check of its name.
  ai-review-commands:
    if: >-
      (github.event.issue.pull_request || github.event.pull_request) &&
      contains(github.event.comment.body, '/ai-review') &&
      github.event.comment.user.type != 'Bot'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    # A group of its own, on the job: other comments never enter it, and it cancels no review.
    concurrency:
      group: ai-review-commands-\${{ github.event.issue.number || github.event.pull_request.number }}
    steps:
      - id: review
        uses: ${e.action}
        continue-on-error: true # an open blocker is for the required check to report
${T(e)}      - name: Fail if the reviewer could not run
        if: steps.review.outputs.decision == ''
        run: exit 1
`}function T({logOnly:e}){return`        with:
          api-key: \${{ secrets.${y} }} # used once .ai-review.yml names a provider
${e?`          log-only: true # remove this line to post reviews and to fail on blockers
`:""}`}function ee(e){return`# yaml-language-server: $schema=${`https://raw.githubusercontent.com/${e.replace("@","/")}/ai-review.schema.json`}`}function N(e){return`${ee(e)}
# Every key is optional. "ai-review config" checks this file and prints the settings in effect.

provider: none # rules only; or openai, anthropic, openai-compatible

# skip: [legacy/, "*.snap"]
# rules: {unresolved-todo: off}
# review: {mode: context} # also finds what a change breaks in other files
`}var $=".github/workflows/ai-review.yml",re=".github/workflows/ai-review-commands.yml";async function q({root:e,comments:t,commands:n,action:o=v}){if(!/^[\w.-]+\/[\w./-]+@[\w./+-]+$/.test(o))throw new m(`--action must look like OWNER/REPO@REF, not ${JSON.stringify(o)}.`);let i={action:o,logOnly:await ae(e,t)},s=new Map([[$,S(i)]]);n&&s.set(re,W(i)),s.set(h[0],N(o));let r=[],l=[];for(let[c,d]of s){let f=await D(e,c);f||(await ce(e,c,d),l.push(c)),r.push(f?`Kept ${f}, which already exists`:`Wrote ${c}`)}let u=le(l,i,n).map((c,d)=>`${d+1}. ${c}`);return`${[...r,"","Next:",...u].join(`
`)}
`}async function ae(e,t){let n=await D(e,$);if(!n)return!t;let o=await oe(b(e,n),"utf8").catch(()=>"");return/^ +log-only: *['"]?true/m.test(o)}function le(e,{action:t,logOnly:n},o){let i=[];if(e.length>0){t===v&&i.push("Replace OWNER in these files with the account that hosts ai-review.");let s=n?" Reviews appear in the job's summary, and nothing is posted.":"";i.push(`Commit the files and open a pull request.${s}`)}return i.push(`To add a model, name its provider in ${h[0]} and store its key: gh secret set ${y}`),n&&i.push(`To turn comments on, remove the log-only line from ${o?"both workflows":$}.`),i.push(`To make it a required check, add "ai-review" to your branch's status checks (Settings > Rules > Rulesets).`),o||i.push("To dismiss findings with a comment, run: ai-review init --commands"),i}async function D(e,t){for(let n of[t,t.replace(/\.yml$/,".yaml")])if(await te(b(e,n)).catch(()=>!1))return n}async function ce(e,t,n){let o=b(e,t);try{await ne(se(o),{recursive:!0}),await ie(o,n,{flag:"wx"})}catch(i){throw new m(`Could not write ${t} (${x(i)}). Check that its folder is writable.`)}}X();a();J();E();function U(e){return R(O(e,{noRefs:!0,skipInvalid:!0,lineWidth:120}))}Q();a();var F=K(H(),1);k();E();V();z();function ue(e){let{fires:t,lowered:n=[],silent:o}=e.examples;return[{label:"Reported",examples:e===w?[]:t},{label:"Reported as less severe",examples:e===w?[]:n},{label:"Not reported",examples:o}].filter(({examples:s})=>s.length>0)}function me({path:e,code:t,before:n,others:o={}}){let i=r=>`<U+${r.charCodeAt(0).toString(16).toUpperCase()}>`;return[...n===void 0?[]:[{caption:`${e}, before`,path:e,text:n}],{caption:n===void 0?e:`${e}, after`,path:e,text:t},...Object.entries(o).map(([r,l])=>({caption:`${r}, unchanged`,path:r,text:l}))].map(r=>({...r,text:r.text.trimEnd().replace(new RegExp("\\p{Bidi_Control}","gu"),i)}))}function pe(e,t){return e.replace(/^(?=.)/gm," ".repeat(t))}function L(){let e=Math.max(...p.map(({id:n})=>n.length));return`${p.map(({id:n,severity:o,title:i})=>`${n.padEnd(e)}  ${o.padEnd(8)}  ${i}`).join(`
`)}

Critical and major findings block. Run "ai-review rules ID" for a rule's reasons and examples.
`}function M(e){let[t=""]=e.trim().toLowerCase().split("/"),n=p.find(s=>s.id===t);if(!n){let s=(0,F.closest)(t,p.map(r=>r.id));throw new m(`There is no rule ${JSON.stringify(e)}. Did you mean "${s}"? "ai-review rules" lists all.`)}let o=ue(n).flatMap(({label:s,examples:r})=>[`${s}:`,...r.flatMap(me).map(({caption:l,text:u})=>`  ${l}
${pe(u,4)}`)]);return`${[`${n.id} (${n.severity}): ${n.title}
Applies to: ${n.languages.join(", ")}`,n.rationale,n.advice,...o].join(`

`)}
`}Z();async function Le(e,t){let{root:n}=await g(t);t.print(await q({...e,root:n}))}async function Me(e,t){let{config:n}=await G(e,t);t.print(e.format==="json"?_(n):U(n))}function Ge(e,t){t.print(e===void 0?L():M(e))}async function Ke(e,t){let{indexRevision:n}=await import("./refresh-index-HRKMZL7N.js"),{root:o,config:i}=await G(e,t),s=await P({cwd:t.cwd,env:t.env,revision:e.head}),r=n(s,i,A(e,t),j(t.env,o)),{summary:l,warnings:u}=await r.finally(s.close);for(let c of u)t.warn(c);t.print(l)}async function G(e,t){let{root:n,tree:o}=await g(t),{config:i}=await I({...await C(e,t),trusted:o});return{root:n,config:i}}export{Ke as index,Le as init,Me as showConfig,Ge as showRules};
