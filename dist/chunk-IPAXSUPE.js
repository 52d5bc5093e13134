import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};
import{b as q}from"./chunk-K4F264YG.js";import{b as j,c as oe,h as C,j as P,l as T,m as W}from"./chunk-3BTB2KDN.js";import{X as N}from"./chunk-IFWCH4QO.js";import{l as D,m as F}from"./chunk-YI2WIIED.js";import{c as M}from"./chunk-BEUZWLTR.js";import{Ja as b,R as I,X as y,Y as p,ra as _,sa as S,va as U,za as L}from"./chunk-LBISUZXW.js";import{a as O}from"./chunk-KOCQ4KQR.js";import{A as f,a as c,b as E,k as A}from"./chunk-HSK2TXDP.js";import{e as ne}from"./chunk-GP23GDCB.js";var B=ne(oe(),1);function se(e){let{fires:t,lowered:n=[],silent:o}=e.examples;return[{label:"Reported",examples:e===y?[]:t},{label:"Reported as less severe",examples:e===y?[]:n},{label:"Not reported",examples:o}].filter(({examples:s})=>s.length>0)}function re({path:e,code:t,before:n,others:o={}}){let i=r=>`<U+${r.charCodeAt(0).toString(16).toUpperCase()}>`;return[...n===void 0?[]:[{caption:`${e}, before`,path:e,text:n}],{caption:n===void 0?e:`${e}, after`,path:e,text:t},...Object.entries(o).map(([r,a])=>({caption:`${r}, unchanged`,path:r,text:a}))].map(r=>({...r,text:r.text.trimEnd().replace(new RegExp("\\p{Bidi_Control}","gu"),i)}))}function ie(e,t){return e.replace(/^(?=.)/gm," ".repeat(t))}function G(){let e=Math.max(...p.map(({id:n})=>n.length));return`${p.map(({id:n,severity:o,title:i})=>`${n.padEnd(e)}  ${o.padEnd(8)}  ${i}`).join(`
`)}

Critical and major findings block. Run "ai-review rules ID" for a rule's reasons and examples.
`}function K(e){let[t=""]=e.trim().toLowerCase().split("/"),n=p.find(s=>s.id===t);if(!n){let s=(0,B.closest)(t,p.map(r=>r.id));throw new c(`There is no rule ${JSON.stringify(e)}. Did you mean "${s}"? "ai-review rules" lists all.`)}let o=se(n).flatMap(({label:s,examples:r})=>[`${s}:`,...r.flatMap(re).map(({caption:a,text:l})=>`  ${a}
${ie(l,4)}`)]);return`${[`${n.id} (${n.severity}): ${n.title}
Applies to: ${n.languages.join(", ")}`,n.rationale,n.advice,...o].join(`

`)}
`}var ae=e=>N(e,{noRefs:!0,skipInvalid:!0,lineWidth:120});function V(e,t=[]){let n=(o,i)=>Object.entries(o).filter(([,s])=>s!==void 0).map(([s,r])=>{if(W(r)&&Object.keys(r).length>0)return`${s}:
${n(r,[...i,s]).replace(/^(?=.)/gm,"  ")}`;let a=T([...i,s],t),l=a.length>0?` # from ${A(a.join(", "))}`:"";return ae({[s]:r}).replace(`
`,()=>`${l}
`)}).join("");return O(`# A setting without a comment has its default value.
${n(e,[])}`)}import{lstat as ce,mkdir as de,readFile as ue,writeFile as me}from"node:fs/promises";import{dirname as pe,join as x}from"node:path";var $="OWNER/ai-review@v1",h="AI_REVIEW_API_KEY",k="AI_REVIEW_BASE_URL",g=({model:e})=>e?.signIn;function J(e){return(e.model?`  issues: read # shows the model the issues that a pull request closes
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
${J(e)}
concurrency:
  group: ai-review-\${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: false # a cancelled run on the latest commit would block a required check

jobs:
  ai-review:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
${g(e)?.steps??""}      - uses: ${e.action}
${z(e)}`}function Y(e){return`name: AI Code Review commands

on:
  issue_comment:
    types: [created]
  pull_request_review_comment:
    types: [created]

permissions:
  contents: read
  pull-requests: write
  actions: write # re-runs the review job, so that the required check follows a dismissal
${J(e)}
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
${g(e)?.steps??""}      - id: review
        uses: ${e.action}
        continue-on-error: true # an open blocker is for the required check to report
${z(e)}      - name: Fail if the reviewer could not run
        if: steps.review.outputs.decision == ''
        run: exit 1
`}function z(e){let{logOnly:t,model:n}=e;return`        with:
${[!g(e)&&`api-key: \${{ secrets.${h} }}${n?"":" # used once .ai-review.yml names a provider"}`,n?.needsUrl&&`base-url: ${n.baseUrl?JSON.stringify(n.baseUrl):`\${{ vars.${k} }}`}`,n&&`config: | # holds until .ai-review.yml is merged, which then wins
${Q(n).replace(/^(?=.)/gm," ".repeat(12)).trimEnd()}`,t&&"log-only: true # remove this line to post reviews and to fail on blockers"].filter(Boolean).map(i=>`          ${i}
`).join("")}`}function Q({provider:e,name:t}){return`provider: ${e}
${t?`model: ${JSON.stringify(t)}
`:""}`}function le(e){return`# yaml-language-server: $schema=${`https://raw.githubusercontent.com/${e.replace("@","/")}/ai-review.schema.json`}`}function X({action:e,model:t}){let n=t?`extends: recommended
${Q(t)}`:`provider: none # rules only; or ${_.join(", ")}
`;return`${le(e)}
# Every key is optional. "ai-review config" checks this file and prints the settings in effect.

${n}
# skip: [legacy/, "*.snap"]
# rules: {unresolved-todo: off}
${t?"":`# review: {mode: context} # also finds what a change breaks in other files
`}`}var R=".github/workflows/ai-review.yml",fe=".github/workflows/ai-review-commands.yml";async function Z(e){let{root:t,action:n=$}=e,o=await he(e),i=e.commands||o!==void 0,s=!e.logOnly&&(e.comments||o!==void 0);if(!/^[\w.-]+\/[\w./-]+@[\w./+-]+$/.test(n))throw new c(`--action must look like OWNER/REPO@REF, not ${JSON.stringify(n)}.`);let r={action:n,model:o,logOnly:await we(t,s)},a=new Map([[R,H(r)]]);i&&a.set(fe,Y(r)),a.set(f[0],X(r));let l=[],u=[];for(let[d,w]of a){let v=await ee(t,d);v||(await ye(t,d,w),u.push(d)),l.push(v?`Kept ${v}, which already exists`:`Wrote ${d}`)}let m=ve(u,r,i).map((d,w)=>`${w+1}. ${d}`);return`${[...l,"","Next:",...m].join(`
`)}
`}async function he({provider:e,model:t,baseUrl:n}){let{provider:o}=q(j.parse({}),{provider:e});if(o==="none"){if(t||n)throw new c("--model and --base-url need --provider.");return}if(P({provider:o,model:t}))throw new c(`The model ${C}.`);let{[o]:i}=await S([o]);if(n&&!i.needsUrl)throw new c("--base-url goes with --provider openai-compatible.");return{...i,provider:o,name:t,baseUrl:n}}function ge(e,t){let{provider:n,name:o,baseUrl:i,needsKey:s,needsUrl:r,defaultModel:a}=e,l=e.signIn?.variables??[];return[l.length>0?`Say how the workflow signs in to your cloud: ${l.map(m=>`gh variable set ${m}`).join(", and ")}`:`Store your key${s?"":", if the server needs one"}: gh secret set ${h}`,r&&!i&&`Store the server's address, which usually ends in /v1: gh variable set ${k}`,!a&&!o&&'Add "model: NAME" below each "provider:" line in these files.',!t.includes(f[0])&&`Add "extends: recommended" and "provider: ${n}" to your config.`].filter(m=>typeof m=="string")}async function we(e,t){let n=await ee(e,R);if(!n)return!t;let o=await ue(x(e,n),"utf8").catch(()=>"");return/^ +log-only: *['"]?true/m.test(o)}function ve(e,{action:t,logOnly:n,model:o},i){let s=o?ge(o,e):[];if(e.length>0){t===$&&s.push("Replace OWNER in these files with the account that hosts ai-review.");let r=n?" Reviews appear in the job's summary, and nothing is posted.":"";s.push(`Commit the files and open a pull request.${r}`)}return o||s.push(`To add a model, name its provider in ${f[0]} and store its key: gh secret set ${h}`),n&&s.push(`To turn comments on, remove the log-only line from ${i?"both workflows":R}.`),s.push(`To make it a required check, add "ai-review" to your branch's status checks (Settings > Rules > Rulesets).`),i||s.push("To dismiss findings with a comment, run: ai-review init --commands"),s}async function ee(e,t){for(let n of[t,t.replace(/\.yml$/,".yaml")])if(await ce(x(e,n)).catch(()=>!1))return n}async function ye(e,t,n){let o=x(e,t);try{await de(pe(o),{recursive:!0}),await me(o,n,{flag:"wx"})}catch(i){throw new c(`Could not write ${t} (${E(i)}). Check that its folder is writable.`)}}async function et(e,t){let{root:n}=await b(t);t.print(await Z({...e,root:n}))}async function tt(e,t){let{config:n,layers:o}=await te(e,t);t.print(e.format==="json"?I(n):V(n,o))}function nt(e,t){t.print(e===void 0?G():K(e))}async function ot(e,t){let{indexRevision:n}=await import("./refresh-index-CCXUIJFP.js"),{root:o,config:i}=await te(e,t),s=await M({cwd:t.cwd,env:t.env,revision:e.head}),r=n(s,i,F(e,t),L(t.env,o)),{summary:a,warnings:l}=await r.finally(s.close);for(let u of l)t.warn(u);t.print(a)}async function te(e,t){let{root:n,tree:o}=await b(t);return{...await U({...await D(e,t),trusted:o}),root:n,tree:o}}export{et as a,tt as b,nt as c,ot as d,te as e};
