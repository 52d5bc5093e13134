import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{i as R,j as E}from"./chunk-JBDRIUXL.js";import{a as f}from"./chunk-BMLNWCGD.js";import{c as _}from"./chunk-R55TYVA2.js";import{a as I,f as j}from"./chunk-OIJP2MJO.js";import{b as g,p as h,s as m}from"./chunk-3F7KMHJU.js";import"./chunk-Q4GTPBF6.js";import"./chunk-BBXASF7G.js";import"./chunk-TW5XLGLU.js";import"./chunk-24CEB3SZ.js";import{a as x}from"./chunk-ZV7IFA3C.js";import"./chunk-USANYMXO.js";import"./chunk-YQHZLMJ5.js";import"./chunk-TYLKD47I.js";import"./chunk-HYCXDJMC.js";import{a as k}from"./chunk-HXZYZNSN.js";import"./chunk-VTPUBBW6.js";import{d as M}from"./chunk-H4URJYVF.js";import"./chunk-OK77VNPP.js";import"./chunk-CB7LAFUE.js";import"./chunk-3OAFBOTP.js";import{a as u,b as $}from"./chunk-RVFIVH7E.js";import"./chunk-WN47HPUG.js";import{X as O}from"./chunk-U5BVHHYS.js";import{d as L}from"./chunk-OOEDKO62.js";import{lstat as K,mkdir as B,readFile as H,writeFile as J}from"node:fs/promises";import{dirname as Y,join as y}from"node:path";var w="OWNER/ai-review@v1",v="AI_REVIEW_API_KEY";function C(e){return`name: AI Code Review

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
${P(e)}`}function A(e){return`name: AI Code Review commands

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
${P(e)}      - name: Fail if the reviewer could not run
        if: steps.review.outputs.decision == ''
        run: exit 1
`}function P({logOnly:e}){return`        with:
          api-key: \${{ secrets.${v} }} # used once .ai-review.yml names a provider
${e?`          log-only: true # remove this line to post reviews and to fail on blockers
`:""}`}function G(e){return`# yaml-language-server: $schema=${`https://raw.githubusercontent.com/${e.replace("@","/")}/ai-review.schema.json`}`}function S(e){return`${G(e)}
# Every key is optional. "ai-review config" checks this file and prints the settings in effect.

provider: none # rules only; or openai, anthropic, openai-compatible

# skip: [legacy/, "*.snap"]
# rules: {unresolved-todo: off}
# review: {mode: context} # also finds what a change breaks in other files
`}var b=".github/workflows/ai-review.yml",z=".github/workflows/ai-review-commands.yml";async function W({root:e,comments:t,commands:n,action:o=w}){if(!/^[\w.-]+\/[\w./-]+@[\w./+-]+$/.test(o))throw new u(`--action must look like OWNER/REPO@REF, not ${JSON.stringify(o)}.`);let i={action:o,logOnly:await V(e,t)},s=new Map([[b,C(i)]]);n&&s.set(z,A(i)),s.set(g[0],S(o));let r=[],a=[];for(let[l,p]of s){let d=await T(e,l);d||(await Q(e,l,p),a.push(l)),r.push(d?`Kept ${d}, which already exists`:`Wrote ${l}`)}let c=X(a,i,n).map((l,p)=>`${p+1}. ${l}`);return`${[...r,"","Next:",...c].join(`
`)}
`}async function V(e,t){let n=await T(e,b);if(!n)return!t;let o=await H(y(e,n),"utf8").catch(()=>"");return/^ +log-only: *['"]?true/m.test(o)}function X(e,{action:t,logOnly:n},o){let i=[];if(e.length>0){t===w&&i.push("Replace OWNER in these files with the account that hosts ai-review.");let s=n?" Reviews appear in the job's summary, and nothing is posted.":"";i.push(`Commit the files and open a pull request.${s}`)}return i.push(`To add a model, name its provider in ${g[0]} and store its key: gh secret set ${v}`),n&&i.push(`To turn comments on, remove the log-only line from ${o?"both workflows":b}.`),i.push(`To make it a required check, add "ai-review" to your branch's status checks (Settings > Rules > Rulesets).`),o||i.push("To dismiss findings with a comment, run: ai-review init --commands"),i}async function T(e,t){for(let n of[t,t.replace(/\.yml$/,".yaml")])if(await K(y(e,n)).catch(()=>!1))return n}async function Q(e,t,n){let o=y(e,t);try{await B(Y(o),{recursive:!0}),await J(o,n,{flag:"wx"})}catch(i){throw new u(`Could not write ${t} (${$(i)}). Check that its folder is writable.`)}}function N(e){return k(O(e,{noRefs:!0,skipInvalid:!0,lineWidth:120}))}var q=L(M(),1);function Z(e){let{fires:t,lowered:n=[],silent:o}=e.examples;return[{label:"Reported",examples:e===h?[]:t},{label:"Reported as less severe",examples:e===h?[]:n},{label:"Not reported",examples:o}].filter(({examples:s})=>s.length>0)}function ee({path:e,code:t,before:n,others:o={}}){let i=r=>`<U+${r.charCodeAt(0).toString(16).toUpperCase()}>`;return[...n===void 0?[]:[{caption:`${e}, before`,path:e,text:n}],{caption:n===void 0?e:`${e}, after`,path:e,text:t},...Object.entries(o).map(([r,a])=>({caption:`${r}, unchanged`,path:r,text:a}))].map(r=>({...r,text:r.text.trimEnd().replace(new RegExp("\\p{Bidi_Control}","gu"),i)}))}function te(e,t){return e.replace(/^(?=.)/gm," ".repeat(t))}function D(){let e=Math.max(...m.map(({id:n})=>n.length));return`${m.map(({id:n,severity:o,title:i})=>`${n.padEnd(e)}  ${o.padEnd(8)}  ${i}`).join(`
`)}

Critical and major findings block. Run "ai-review rules ID" for a rule's reasons and examples.
`}function U(e){let[t=""]=e.trim().toLowerCase().split("/"),n=m.find(s=>s.id===t);if(!n){let s=(0,q.closest)(t,m.map(r=>r.id));throw new u(`There is no rule ${JSON.stringify(e)}. Did you mean "${s}"? "ai-review rules" lists all.`)}let o=Z(n).flatMap(({label:s,examples:r})=>[`${s}:`,...r.flatMap(ee).map(({caption:a,text:c})=>`  ${a}
${te(c,4)}`)]);return`${[`${n.id} (${n.severity}): ${n.title}
Applies to: ${n.languages.join(", ")}`,n.rationale,n.advice,...o].join(`

`)}
`}async function Oe(e,t){let{root:n}=await f(t);t.print(await W({...e,root:n}))}async function Ie(e,t){let{config:n}=await F(e,t);t.print(e.format==="json"?x(n):N(n))}function je(e,t){t.print(e===void 0?D():U(e))}async function _e(e,t){let{indexRevision:n}=await import("./refresh-index-VSECPLE6.js"),{root:o,config:i}=await F(e,t),s=await _({cwd:t.cwd,env:t.env,revision:e.head}),r=n(s,i,E(e,t),j(t.env,o)),{summary:a,warnings:c}=await r.finally(s.close);for(let l of c)t.warn(l);t.print(a)}async function F(e,t){let{root:n,tree:o}=await f(t),{config:i}=await I({...await R(e,t),trusted:o});return{root:n,config:i}}export{_e as index,Oe as init,Ie as showConfig,je as showRules};
