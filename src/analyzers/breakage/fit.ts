import { codeSpan } from '../../core/plain-text.js';
import { count } from '../../core/text.js';
import type { Arguments, Callable, Parameter, Signature } from '../../languages/modules/module.js';

interface Misfit {
  detail: string;
  /** False when the call may well work as it is. */
  isCertain: boolean;
}

const certain = (detail: string): Misfit => ({ detail, isCertain: true });
const positionalIn = ({ parameters }: Signature) => parameters.filter(({ passing }) => passing !== 'keyword');

/** Why a call fits none of a function's signatures. `isChecked` says that surplus arguments are an error. */
export function misfitOf(call: Arguments, callable: Callable, isChecked: boolean): Misfit | undefined {
  const misfits = callable.signatures.map((signature) => misfitWith(call, signature, isChecked));
  return misfits.includes(undefined) ? undefined : misfits[0];
}

function misfitWith(call: Arguments, signature: Signature, isChecked: boolean): Misfit | undefined {
  const positional = positionalIn(signature);
  if (isChecked && !signature.takesMoreArguments && call.positional > positional.length) {
    return certain(
      `passes ${count(call.positional, 'argument')} where at most ${positional.length} can go by position`,
    );
  }
  const given = new Set(positional.slice(0, call.positional));
  for (const keyword of call.keywords) {
    const parameter = signature.parameters.find(({ name, passing }) => name === keyword && passing !== 'position');
    if (!parameter && !signature.takesMoreKeywords) return certain(`passes the unknown keyword ${codeSpan(keyword)}`);
    if (parameter && given.has(parameter)) return certain(`passes ${codeSpan(keyword)} twice`);
    if (parameter) given.add(parameter);
  }
  if (call.hasSpread) return undefined;
  const lacking = (need: Parameter['need']) =>
    signature.parameters.find((each) => each.need === need && !given.has(each));
  const parameter = lacking('required') ?? lacking('unclear');
  if (!parameter) return undefined;
  const name = parameter.name ? codeSpan(parameter.name) : `argument ${signature.parameters.indexOf(parameter) + 1}`;
  return { detail: `does not pass ${name}`, isCertain: parameter.need === 'required' };
}

/** A call whose count still fits, though a parameter that it fills by position has moved. */
export function shiftOf(call: Arguments, before: Callable, after: Callable): Misfit | undefined {
  const [[old, ...oldOverloads], [current, ...overloads]] = [before.signatures, after.signatures];
  if (!old || !current || oldOverloads.length > 0 || overloads.length > 0) return undefined;
  const [was, is] = [old, current].map((signature) => positionalIn(signature).map(({ name }) => name));
  for (const [index, name] of (was ?? []).slice(0, call.positional).entries()) {
    const now = is?.[index];
    if (name && now && now !== name && is.includes(name)) {
      return { detail: `passes ${codeSpan(name)} where ${codeSpan(now)} now goes`, isCertain: false };
    }
  }
  return undefined;
}

/** Whether every call that fitted still fits and means the same, as when a parameter with a default is added last. */
export function onlyWidens(before: Callable | undefined, after: Callable | undefined): boolean {
  if (!before || !after || before.needsInstance !== after.needsInstance) return false;
  return before.signatures.every((old) => after.signatures.some((current) => takesAllOf(old, current)));
}

function takesAllOf(old: Signature, current: Signature): boolean {
  const isKept = (was: Parameter, is: Parameter | undefined) =>
    is?.name === was.name && is.passing === was.passing && (is.need === was.need || is.need === 'optional');
  const positional = positionalIn(current);
  const counterparts = old.parameters.map((was, index) =>
    was.passing === 'keyword' ? current.parameters.find(({ name }) => name === was.name) : positional[index],
  );
  return (
    old.parameters.every((was, index) => isKept(was, counterparts[index])) &&
    current.parameters.every((is) => is.need === 'optional' || counterparts.includes(is)) &&
    (current.takesMoreArguments || !old.takesMoreArguments) &&
    (current.takesMoreKeywords || !old.takesMoreKeywords)
  );
}
