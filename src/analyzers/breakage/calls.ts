import type { ChangedFile } from '../../core/change.js';
import { codeSpan } from '../../core/plain-text.js';
import { type Arguments, type Callable, WHOLE } from '../../languages/modules/module.js';
import { isPython, isTypeScript } from '../../repo/index/paths.js';
import { type Break, changedLineIn, nearestChange } from './break.js';
import { misfitOf, shiftOf } from './fit.js';
import { differ } from './touched.js';

export interface CallSite {
  path: string;
  line: number;
  call: Arguments;
  /** This change wrote or edited the call. */
  isEdited: boolean;
}

interface SignatureChange {
  file: ChangedFile;
  label: string;
  before: Callable;
  after: Callable;
}

export function judgeCall(site: CallSite, change: SignatureChange, isResolved: boolean): Break | undefined {
  const { file, before, after } = change;
  if (!differ(before, after)) return undefined;
  const isChecked = isPython(site.path) || isTypeScript(site.path);
  const misfit =
    misfitOf(site.call, after, isChecked) ?? (site.isEdited ? undefined : shiftOf(site.call, before, after));
  if (!misfit) return undefined;
  // A call that did not fit before either shows that the signature is not what it seems.
  const oldMisfit = misfitOf(site.call, before, isChecked);
  const isSameFault = oldMisfit?.detail === misfit.detail;
  const isOldFault = oldMisfit && (oldMisfit.isCertain || !misfit.isCertain || isSameFault);
  if (isOldFault && !(site.isEdited && misfit.isCertain)) return undefined;

  // Types that a parameter gains do not bind a JavaScript caller.
  const isOnlyRetyped = !isChecked && isTypeScript(file.path) && parameterCount(after) <= parameterCount(before);
  const isDoubtful = !isResolved || after.isWrapped || isSameFault || isOnlyRetyped || oldMisfit?.isCertain === false;

  const label = change.label.replace(/\.(constructor|__init__)$/, '');
  const what = label === 'default' || label === WHOLE ? 'the default export' : codeSpan(label);
  return {
    rule: 'broken-call',
    file,
    anchor:
      changedLineIn(file, 'RIGHT', after) ??
      changedLineIn(file, 'LEFT', before) ??
      nearestChange(file, 'RIGHT', after.line),
    subject: label,
    title: `A call no longer fits the signature of ${what}`,
    advice: 'Update each call, or keep the old form working with a default value.',
    place: { path: site.path, line: site.line },
    detail: misfit.detail,
    isCertain: misfit.isCertain && !isDoubtful,
  };
}

function parameterCount({ signatures }: Callable): number {
  return Math.max(...signatures.map(({ parameters }) => parameters.length));
}
