import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{d as G,f as $e}from"./chunk-CUPM5XUX.js";import{X as D,na as ve}from"./chunk-HZPRRPSK.js";import{l as V,m as K}from"./chunk-JX4ZLATA.js";import{$b as S,Ab as $,Ac as me,Bb as le,Nb as I,Oc as C,Pc as P,Qc as T,Rb as j,Rc as h,Tc as W,Uc as pe,Vc as fe,Ve as c,ac as ce,ad as N,cd as U,dd as he,e as ie,fd as L,gd as M,hd as ge,kd as q,ld as we,m as d,n as O,o as A,pd as F,qc as de,td as B,ud as ye,w as _,xc as b,yc as ue,z as ae,zc as f}from"./chunk-FEG2OP6T.js";c();c();var J=ie(fe(),1);A();j();me();de();ue();function be(e){let{fires:t,lowered:n=[],silent:o}=e.examples;return[{label:"Reported",examples:e===b?[]:t},{label:"Reported as less severe",examples:e===b?[]:n},{label:"Not reported",examples:o}].filter(({examples:s})=>s.length>0)}function ke({path:e,code:t,before:n,others:o={}}){let i=r=>`<U+${r.charCodeAt(0).toString(16).toUpperCase()}>`;return[...n===void 0?[]:[{caption:`${e}, before`,path:e,text:n}],{caption:n===void 0?e:`${e}, after`,path:e,text:t},...Object.entries(o).map(([r,a])=>({caption:`${r}, unchanged`,path:r,text:a}))].map(r=>({...r,text:r.text.trimEnd().replace(new RegExp("\\p{Bidi_Control}","gu"),i)}))}function xe(e,t){return e.replace(/^(?=.)/gm," ".repeat(t))}function Y(){let e=Math.max(...f.map(({id:n})=>n.length));return`${f.map(({id:n,severity:o,title:i})=>`${n.padEnd(e)}  ${o.padEnd(8)}  ${i}`).join(`
`)}

Critical and major findings block. Run "ai-review rules ID" for a rule's reasons and examples.
`}function H(e){let[t=""]=e.trim().toLowerCase().split("/"),n=f.find(s=>s.id===t);if(!n){let s=(0,J.closest)(t,f.map(r=>r.id));throw new d(`There is no rule ${JSON.stringify(e)}. Did you mean "${s}"? "ai-review rules" lists all.`)}let o=be(n).flatMap(({label:s,examples:r})=>[`${s}:`,...r.flatMap(ke).map(({caption:a,text:l})=>`  ${a}
${xe(l,4)}`)]);return`${[`${n.id} (${n.severity}): ${n.title}
Applies to: ${n.languages.join(", ")}`,n.rationale,n.advice,...o].join(`

`)}
`}$e();le();c();ve();ge();j();ae();var Re=e=>D(e,{noRefs:!0,skipInvalid:!0,lineWidth:120});function z(e,t=[]){let n=(o,i)=>Object.entries(o).filter(([,s])=>s!==void 0).map(([s,r])=>{if(M(r)&&Object.keys(r).length>0)return`${s}:
${n(r,[...i,s]).replace(/^(?=.)/gm,"  ")}`;let a=L([...i,s],t),l=a.length>0?` # from ${_(a.join(", "))}`:"";return Re({[s]:r}).replace(`
`,()=>`${l}
`)}).join("");return I(`# A setting without a comment has its default value.
${n(e,[])}`)}ce();ye();c();he();we();pe();A();T();import{lstat as Oe,mkdir as Ae,readFile as _e,writeFile as Ie}from"node:fs/promises";import{dirname as je,join as R}from"node:path";c();T();var k="OWNER/ai-review@v1",g="AI_REVIEW_API_KEY",x="AI_REVIEW_BASE_URL",w=({model:e})=>e?.signIn;function X(e){return(e.model?`  issues: read # shows the model the issues that a pull request closes
`:"")+(w(e)?`  id-token: write # signs in to the cloud
`:"")}function Q(e){return`name: AI Code Review

# No path filter and no "if:". A filtered check never reports, and a skipped job counts as passing.
on:
  pull_request:
    # "edited" catches a changed base. Code that was already reviewed costs no tokens.
    types: [opened, synchronize, reopened, ready_for_review, edited]
  merge_group:

permissions:
  contents: read
  pull-requests: write
${X(e)}
concurrency:
  group: ai-review-\${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: false # a cancelled run on the latest commit would block a required check

jobs:
  ai-review:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
${w(e)?.steps??""}      - uses: ${e.action}
${ee(e)}`}function Z(e){return`name: AI Code Review commands

on:
  issue_comment:
    types: [created]
  pull_request_review_comment:
    types: [created]

permissions:
  contents: read
  pull-requests: write
  actions: write # re-runs the review job, so that the required check follows a dismissal
${X(e)}
jobs:
  # Never name this job ai-review: it is often skipped, and a skipped job satisfies a required check of its name.
  ai-review-commands:
    # It wakes for a command, and for a reply in a thread, which review.answerReplies may answer.
    if: >-
      (github.event.issue.pull_request || github.event.pull_request) &&
      (contains(github.event.comment.body, '/ai-review') || github.event.comment.in_reply_to_id) &&
      github.event.comment.user.type != 'Bot'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    # A group of its own, on the job: other comments never enter it, and it cancels no review.
    concurrency:
      group: ai-review-commands-\${{ github.event.issue.number || github.event.pull_request.number }}
    steps:
${w(e)?.steps??""}      - id: review
        uses: ${e.action}
        continue-on-error: true # an open blocker is for the required check to report
${ee(e)}      - name: Fail if the reviewer could not run
        if: steps.review.outputs.decision == ''
        run: exit 1
`}function ee(e){let{logOnly:t,model:n}=e;return`        with:
${[!w(e)&&`api-key: \${{ secrets.${g} }}${n?"":" # used once .ai-review.yml names a provider"}`,n?.needsUrl&&`base-url: ${n.baseUrl?JSON.stringify(n.baseUrl):`\${{ vars.${x} }}`}`,n&&`config: | # holds until .ai-review.yml is merged, which then wins
${te(n).replace(/^(?=.)/gm," ".repeat(12)).trimEnd()}`,t&&"log-only: true # remove this line to post reviews and to fail on blockers"].filter(Boolean).map(i=>`          ${i}
`).join("")}`}function te({provider:e,name:t}){return`provider: ${e}
${t?`model: ${JSON.stringify(t)}
`:""}`}function Ee(e){return`# yaml-language-server: $schema=${`https://raw.githubusercontent.com/${e.replace("@","/")}/ai-review.schema.json`}`}function ne({action:e,model:t}){let n=t?`extends: recommended
${te(t)}`:`provider: none # rules only; or ${C.join(", ")}
`;return`${Ee(e)}
# Every key is optional. "ai-review config" checks this file and prints the settings in effect.

${n}
# skip: [legacy/, "*.snap"]
# rules: {unresolved-todo: off}
${t?"":`# review: {mode: context} # also finds what a change breaks in other files
`}`}var E=".github/workflows/ai-review.yml",Se=".github/workflows/ai-review-commands.yml";async function oe(e){let{root:t,action:n=k}=e,o=await Ce(e),i=e.commands||o!==void 0,s=!e.logOnly&&(e.comments||o!==void 0);if(!/^[\w.-]+\/[\w./-]+@[\w./+-]+$/.test(n))throw new d(`--action must look like OWNER/REPO@REF, not ${JSON.stringify(n)}.`);let r={action:n,model:o,logOnly:await Te(t,s)},a=new Map([[E,Q(r)]]);i&&a.set(Se,Z(r)),a.set(h[0],ne(r));let l=[],m=[];for(let[u,v]of a){let y=await se(t,u);y||(await Ne(t,u,v),m.push(u)),l.push(y?`Kept ${y}, which already exists`:`Wrote ${u}`)}let p=We(m,r,i).map((u,v)=>`${v+1}. ${u}`);return`${[...l,"","Next:",...p].join(`
`)}
`}async function Ce({provider:e,model:t,baseUrl:n}){let{provider:o}=q(W.parse({}),{provider:e});if(o==="none"){if(t||n)throw new d("--model and --base-url need --provider.");return}if(U({provider:o,model:t}))throw new d(`The model ${N}.`);let{[o]:i}=await P([o]);if(n&&!i.needsUrl)throw new d("--base-url goes with --provider openai-compatible.");return{...i,provider:o,name:t,baseUrl:n}}function Pe(e,t){let{provider:n,name:o,baseUrl:i,needsKey:s,needsUrl:r,defaultModel:a}=e,l=e.signIn?.variables??[];return[l.length>0?`Say how the workflow signs in to your cloud: ${l.map(p=>`gh variable set ${p}`).join(", and ")}`:`Store your key${s?"":", if the server needs one"}: gh secret set ${g}`,r&&!i&&`Store the server's address, which usually ends in /v1: gh variable set ${x}`,!a&&!o&&'Add "model: NAME" below each "provider:" line in these files.',!t.includes(h[0])&&`Add "extends: recommended" and "provider: ${n}" to your config.`].filter(p=>typeof p=="string")}async function Te(e,t){let n=await se(e,E);if(!n)return!t;let o=await _e(R(e,n),"utf8").catch(()=>"");return/^ +log-only: *['"]?true/m.test(o)}function We(e,{action:t,logOnly:n,model:o},i){let s=o?Pe(o,e):[];if(e.length>0){t===k&&s.push("Replace OWNER in these files with the account that hosts ai-review.");let r=n?" Reviews appear in the job's summary, and nothing is posted.":"";s.push(`Commit the files and open a pull request.${r}`)}return o||s.push(`To add a model, name its provider in ${h[0]} and store its key: gh secret set ${g}`),n&&s.push(`To turn comments on, remove the log-only line from ${i?"both workflows":E}.`),s.push(`To make it a required check, add "ai-review" to your branch's status checks (Settings > Rules > Rulesets).`),i||s.push("To dismiss findings with a comment, run: ai-review init --commands"),s}async function se(e,t){for(let n of[t,t.replace(/\.yml$/,".yaml")])if(await Oe(R(e,n)).catch(()=>!1))return n}async function Ne(e,t,n){let o=R(e,t);try{await Ae(je(o),{recursive:!0}),await Ie(o,n,{flag:"wx"})}catch(i){throw new d(`Could not write ${t} (${O(i)}). Check that its folder is writable.`)}}async function $t(e,t){let{root:n}=await $(t);t.print(await oe({...e,root:n}))}async function bt(e,t){let{config:n,layers:o}=await re(e,t);t.print(e.format==="json"?S(n):z(n,o))}function kt(e,t){t.print(e===void 0?Y():H(e))}async function xt(e,t){let{indexRevision:n}=await import("./refresh-index-LLY7VNLD.js"),{root:o,config:i}=await re(e,t),s=await G({cwd:t.cwd,env:t.env,revision:e.head}),r=n(s,i,K(e,t),B(t.env,o)),{summary:a,warnings:l}=await r.finally(s.close);for(let m of l)t.warn(m);t.print(a)}async function re(e,t){let{root:n,tree:o}=await $(t);return{...await F({...await V(e,t),trusted:o}),root:n,tree:o}}export{$t as a,bt as b,kt as c,xt as d,re as e};
