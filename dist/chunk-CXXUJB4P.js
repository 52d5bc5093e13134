import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);
import{d as V,f as ge}from"./chunk-IOIPVDCV.js";import{X as D,na as fe}from"./chunk-WJIBGT3I.js";import{l as G,m as M}from"./chunk-ZS4CBTGZ.js";import{Ac as ue,Ca as C,Ma as j,Mc as f,Me as l,Na as ae,Nc as P,Oc as b,Pc as W,Qc as de,Yc as T,Zc as N,_c as me,bd as L,cd as pe,e as se,gd as U,ia as y,ja as re,kd as q,ld as he,m as u,n as I,o as O,qc as le,w as A,xc as $,ya as S,yc as ce,z as ie,zc as m}from"./chunk-RDXARGUS.js";l();l();var B=se(de(),1);O();C();ue();le();ce();function we(e){let{fires:t,lowered:n=[],silent:o}=e.examples;return[{label:"Reported",examples:e===$?[]:t},{label:"Reported as less severe",examples:e===$?[]:n},{label:"Not reported",examples:o}].filter(({examples:s})=>s.length>0)}function ve({path:e,code:t,before:n,others:o={}}){let i=r=>`<U+${r.charCodeAt(0).toString(16).toUpperCase()}>`;return[...n===void 0?[]:[{caption:`${e}, before`,path:e,text:n}],{caption:n===void 0?e:`${e}, after`,path:e,text:t},...Object.entries(o).map(([r,a])=>({caption:`${r}, unchanged`,path:r,text:a}))].map(r=>({...r,text:r.text.trimEnd().replace(new RegExp("\\p{Bidi_Control}","gu"),i)}))}function ye(e,t){return e.replace(/^(?=.)/gm," ".repeat(t))}function F(){let e=Math.max(...m.map(({id:n})=>n.length));return`${m.map(({id:n,severity:o,title:i})=>`${n.padEnd(e)}  ${o.padEnd(8)}  ${i}`).join(`
`)}

Critical and major findings block. Run "ai-review rules ID" for a rule's reasons and examples.
`}function J(e){let[t=""]=e.trim().toLowerCase().split("/"),n=m.find(s=>s.id===t);if(!n){let s=(0,B.closest)(t,m.map(r=>r.id));throw new u(`There is no rule ${JSON.stringify(e)}. Did you mean "${s}"? "ai-review rules" lists all.`)}let o=we(n).flatMap(({label:s,examples:r})=>[`${s}:`,...r.flatMap(ve).map(({caption:a,text:c})=>`  ${a}
${ye(c,4)}`)]);return`${[`${n.id} (${n.severity}): ${n.title}
Applies to: ${n.languages.join(", ")}`,n.rationale,n.advice,...o].join(`

`)}
`}ge();re();l();fe();me();C();ie();var $e=e=>D(e,{noRefs:!0,skipInvalid:!0,lineWidth:120});function Y(e,t=[]){let n=(o,i)=>Object.entries(o).filter(([,s])=>s!==void 0).map(([s,r])=>{if(N(r)&&Object.keys(r).length>0)return`${s}:
${n(r,[...i,s]).replace(/^(?=.)/gm,"  ")}`;let a=T([...i,s],t),c=a.length>0?` # from ${A(a.join(", "))}`:"";return $e({[s]:r}).replace(`
`,()=>`${c}
`)}).join("");return S(`# A setting without a comment has its default value.
${n(e,[])}`)}ae();he();l();pe();W();O();import{lstat as Ee,mkdir as ke,readFile as Re,writeFile as _e}from"node:fs/promises";import{dirname as xe,join as _}from"node:path";l();W();var E="OWNER/ai-review@v1",h="AI_REVIEW_API_KEY",k="AI_REVIEW_BASE_URL",R={bedrock:{variables:["AI_REVIEW_AWS_ROLE","AI_REVIEW_AWS_REGION"],step:`      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: \${{ vars.AI_REVIEW_AWS_ROLE }}
          aws-region: \${{ vars.AI_REVIEW_AWS_REGION }}
`},vertex:{variables:["AI_REVIEW_GCP_PROJECT","AI_REVIEW_GCP_IDENTITY_PROVIDER"],step:`      - uses: actions/checkout@v7 # the next step writes its credentials into the workspace
      - uses: google-github-actions/auth@v3
        with:
          project_id: \${{ vars.AI_REVIEW_GCP_PROJECT }}
          workload_identity_provider: \${{ vars.AI_REVIEW_GCP_IDENTITY_PROVIDER }}
`}},g=({model:e})=>e&&R[e.provider];function K(e){return(e.model?`  issues: read # shows the model the issues that a pull request closes
`:"")+(g(e)?`  id-token: write # signs in to the cloud
`:"")}function H(e){return`name: AI Code Review

# No path filter and no "if:". A filtered check never reports, and a skipped job counts as passing.
on:
  pull_request:
    # "edited" catches a changed base. Code that was already reviewed costs no tokens.
    types: [opened, synchronize, reopened, ready_for_review, edited]
  merge_group:

permissions:
  contents: read
  pull-requests: write
${K(e)}
concurrency:
  group: ai-review-\${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: false # a cancelled run on the latest commit would block a required check

jobs:
  ai-review:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
${g(e)?.step??""}      - uses: ${e.action}
${X(e)}`}function z(e){return`name: AI Code Review commands

on:
  issue_comment:
    types: [created]
  pull_request_review_comment:
    types: [created]

permissions:
  contents: read
  pull-requests: write
  actions: write # re-runs the review job, so that the required check follows a dismissal
${K(e)}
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
${g(e)?.step??""}      - id: review
        uses: ${e.action}
        continue-on-error: true # an open blocker is for the required check to report
${X(e)}      - name: Fail if the reviewer could not run
        if: steps.review.outputs.decision == ''
        run: exit 1
`}function X(e){let{logOnly:t,model:n}=e;return`        with:
${[!g(e)&&`api-key: \${{ secrets.${h} }}${n?"":" # used once .ai-review.yml names a provider"}`,n?.provider==="openai-compatible"&&`base-url: ${n.baseUrl?JSON.stringify(n.baseUrl):`\${{ vars.${k} }}`}`,n&&`config: | # holds until .ai-review.yml is merged, which then wins
${Q(n).replace(/^(?=.)/gm," ".repeat(12)).trimEnd()}`,t&&"log-only: true # remove this line to post reviews and to fail on blockers"].filter(Boolean).map(i=>`          ${i}
`).join("")}`}function Q({provider:e,name:t}){return`provider: ${e}
${t?`model: ${JSON.stringify(t)}
`:""}`}function be(e){return`# yaml-language-server: $schema=${`https://raw.githubusercontent.com/${e.replace("@","/")}/ai-review.schema.json`}`}function Z({action:e,model:t}){let n=t?`extends: recommended
${Q(t)}`:`provider: none # rules only; or ${P.slice(1).join(", ")}
`;return`${be(e)}
# Every key is optional. "ai-review config" checks this file and prints the settings in effect.

${n}
# skip: [legacy/, "*.snap"]
# rules: {unresolved-todo: off}
${t?"":`# review: {mode: context} # also finds what a change breaks in other files
`}`}var x=".github/workflows/ai-review.yml",Ie=".github/workflows/ai-review-commands.yml";async function ee(e){let{root:t,action:n=E}=e,o=Oe(e),i=e.commands||o!==void 0,s=!e.logOnly&&(e.comments||o!==void 0);if(!/^[\w.-]+\/[\w./-]+@[\w./+-]+$/.test(n))throw new u(`--action must look like OWNER/REPO@REF, not ${JSON.stringify(n)}.`);let r={action:n,model:o,logOnly:await Se(t,s)},a=new Map([[x,H(r)]]);i&&a.set(Ie,z(r)),a.set(f[0],Z(r));let c=[],p=[];for(let[d,w]of a){let v=await te(t,d);v||(await je(t,d,w),p.push(d)),c.push(v?`Kept ${v}, which already exists`:`Wrote ${d}`)}let oe=Ce(p,r,i).map((d,w)=>`${w+1}. ${d}`);return`${[...c,"","Next:",...oe].join(`
`)}
`}function Oe({provider:e,model:t,baseUrl:n}){let{provider:o}=L(b.parse({}),{provider:e});if(o==="none"){if(t||n)throw new u("--model and --base-url need --provider.");return}let i=b.shape.model.safeParse(t).error?.issues[0];if(i)throw new u(`The model ${i.message}.`);if(n&&o!=="openai-compatible")throw new u("--base-url goes with --provider openai-compatible.");return{provider:o,name:t,baseUrl:n}}function Ae({provider:e,name:t,baseUrl:n},o){let i=R[e]?.variables??[],s=e==="openai-compatible";return[i.length>0?`Say how the workflow signs in to your cloud: ${i.map(a=>`gh variable set ${a}`).join(", and ")}`:`Store your key${s?", if the server needs one":""}: gh secret set ${h}`,s&&!n&&`Store the server's address, which usually ends in /v1: gh variable set ${k}`,s&&!t&&'Add "model: NAME" below each "provider:" line in these files.',!o.includes(f[0])&&`Add "extends: recommended" and "provider: ${e}" to your config.`].filter(a=>typeof a=="string")}async function Se(e,t){let n=await te(e,x);if(!n)return!t;let o=await Re(_(e,n),"utf8").catch(()=>"");return/^ +log-only: *['"]?true/m.test(o)}function Ce(e,{action:t,logOnly:n,model:o},i){let s=o?Ae(o,e):[];if(e.length>0){t===E&&s.push("Replace OWNER in these files with the account that hosts ai-review.");let r=n?" Reviews appear in the job's summary, and nothing is posted.":"";s.push(`Commit the files and open a pull request.${r}`)}return o||s.push(`To add a model, name its provider in ${f[0]} and store its key: gh secret set ${h}`),n&&s.push(`To turn comments on, remove the log-only line from ${i?"both workflows":x}.`),s.push(`To make it a required check, add "ai-review" to your branch's status checks (Settings > Rules > Rulesets).`),i||s.push("To dismiss findings with a comment, run: ai-review init --commands"),s}async function te(e,t){for(let n of[t,t.replace(/\.yml$/,".yaml")])if(await Ee(_(e,n)).catch(()=>!1))return n}async function je(e,t,n){let o=_(e,t);try{await ke(xe(o),{recursive:!0}),await _e(o,n,{flag:"wx"})}catch(i){throw new u(`Could not write ${t} (${I(i)}). Check that its folder is writable.`)}}async function ft(e,t){let{root:n}=await y(t);t.print(await ee({...e,root:n}))}async function ht(e,t){let{config:n,layers:o}=await ne(e,t);t.print(e.format==="json"?j(n):Y(n,o))}function gt(e,t){t.print(e===void 0?F():J(e))}async function wt(e,t){let{indexRevision:n}=await import("./refresh-index-5SQMZFWK.js"),{root:o,config:i}=await ne(e,t),s=await V({cwd:t.cwd,env:t.env,revision:e.head}),r=n(s,i,M(e,t),q(t.env,o)),{summary:a,warnings:c}=await r.finally(s.close);for(let p of c)t.warn(p);t.print(a)}async function ne(e,t){let{root:n,tree:o}=await y(t);return{...await U({...await G(e,t),trusted:o}),root:n,tree:o}}export{ft as a,ht as b,gt as c,wt as d,ne as e};
