// Whether a value may be chosen by code that the file does not show.
import type { Node } from 'web-tree-sitter';
import { asCall, asMember } from '../../languages/calls.js';
import { closest, is, operandsOf } from '../../languages/nodes.js';
import type { Danger } from '../../languages/pack.js';
import type { SourceFile } from '../../languages/source-file.js';
import { isValue, partsOf } from '../../languages/strings.js';
import type { Binding, Value } from '../../languages/syntax.js';
import { ESCAPING, isUserInput } from './values.js';
import { hasVisibleSource } from './visible-source.js';

const OWN_VALUE = 'Nothing here shows that the value comes from outside. Make sure that only this program chooses it.';

const MAX_STEPS = 60;
/** A method of these works on its arguments, while another object's gives what that object holds. */
const SELF_OR_CLASS = /^(\$?this|self|static|[A-Z][\w:\\]{0,80})$/;

/** A route or a scope takes its values from outside, while a block within a function is fed by that function. */
function isEntry({ scope, type }: Binding): boolean {
  return !scope || !is(scope, 'closure') || type !== undefined || !closest(scope, (node) => is(node, 'function'));
}

/** Follows values back to a request, a parameter, or a field or global variable that other code may have set. */
class Tracer {
  #steps = 0;

  constructor(readonly file: SourceFile) {}

  /** `isAsked` says that only the result of one of the value's methods is pasted, as with `db` in `db.rows()`. */
  leadsOutside(value: Value, isAsked = false): boolean {
    // What is too tangled to follow gets no benefit of the doubt.
    if (++this.#steps > MAX_STEPS || isUserInput(value, this.file)) return true;
    const { origin } = value;
    const call = asCall(origin);
    if (call) {
      const { name, receiver, args, keywords } = call;
      if (ESCAPING.test(name)) return false;
      if (receiver && !SELF_OR_CLASS.test(receiver.text)) return this.#any([receiver], true);
      return this.#any([...args, ...keywords.values()], isAsked);
    }
    const whole = is(origin, 'element') ? operandsOf(origin)[0] : asMember(origin)?.object;
    if (whole) return this.#any([whole], isAsked);
    if (!is(origin, 'identifier')) return true;

    const bindings = this.file.bindingsOf(origin);
    // A field or a global variable. In a hunk it may also be a parameter.
    if (bindings.length === 0) return !this.file.isWhole || !isAsked;
    return bindings.some((each) => (each.kind === 'parameter' ? isEntry(each) : this.#any(each.values, isAsked)));
  }

  #any(nodes: readonly Node[], isAsked: boolean): boolean {
    const values = nodes.flatMap((node) => partsOf(node, this.file).filter(isValue));
    return values.some((value) => !value.doubt && this.leadsOutside(value, isAsked));
  }
}

/** A doubt where the danger needs a value from outside, and none of these shows that it is one. */
export function doubtAboutSource(
  values: readonly Value[],
  file: SourceFile,
  danger: Danger,
  quotedInSql: readonly Value[] = [],
): string | undefined {
  const isOutside = (value: Value) =>
    danger.needsVisibleSource
      ? hasVisibleSource(value, file, quotedInSql.includes(value))
      : new Tracer(file).leadsOutside(value);
  return (danger.needsVisibleSource || danger.needsOutsideValue) && !values.some(isOutside) ? OWN_VALUE : undefined;
}
