/** In a reference, the step from a class to an instance of it. */
export const INSTANCE = '()';
/** The export that `module.exports = x` and `export = x` make. */
export const WHOLE = '=';

/** A way to name something: an imported module, or else the file's own top level, and then member names. */
export interface Reference {
  specifier?: string;
  names: string[];
}

export interface Parameter {
  /** Empty for a destructuring pattern. */
  name: string;
  /** JavaScript declares nothing: a parameter that the body neither tests nor relies on is `unclear`. */
  need: 'required' | 'unclear' | 'optional';
  passing: 'position' | 'keyword' | 'either';
}

export interface Signature {
  parameters: Parameter[];
  takesMoreArguments: boolean;
  takesMoreKeywords: boolean;
}

export interface Callable {
  /** A call must fit one of them. */
  signatures: Signature[];
  /** The lines that declare the parameters. */
  line: number;
  endLine: number;
  isOverload?: boolean;
  /** A decorator or the like may change how it is called. */
  isWrapped?: boolean;
  /** A Python method, whose first parameter is left out of the signatures and is filled only through an instance. */
  needsInstance?: boolean;
}

export interface Definition {
  kind: 'definition';
  line: number;
  callable?: Callable;
  /** Set on a class. */
  members?: Map<string, ImportBinding>;
  /** Undefined stands for a base that cannot be named. */
  bases?: (Reference | undefined)[];
  isType?: boolean;
  isProperty?: boolean;
}

interface Alias extends Reference {
  kind: 'alias';
  line: number;
}

export type ImportBinding = Definition | Alias;

export interface Arguments {
  positional: number;
  keywords: string[];
  hasSpread: boolean;
}

/** `expected`: the code is ready for this to fail. `doubtful`: it may not run, or may not matter. */
export type Guard = 'expected' | 'doubtful';

export interface Use {
  line: number;
  endLine: number;
  /** Undefined when it starts from a local value of unknown type. */
  reference: Reference | undefined;
  /** The last name as written, where it follows a dot. */
  member?: string;
  call?: Arguments;
  guard?: Guard;
  /** For a call through Python's `super()`, the class that makes it. */
  superOf?: string;
}

/** What one file defines, exports and uses. */
export interface Module {
  locals: Map<string, ImportBinding>;
  exports: Map<string, ImportBinding>;
  /** `export * from` and `from … import *`. */
  stars: { specifier: string; line: number }[];
  /** What Python's `__all__` hands to a star import, where that is a plain list. */
  starNames?: Set<string>;
  /** It may export names that cannot be seen. */
  isOpen: boolean;
  isCommonJs?: boolean;
  hasSyntaxError: boolean;
  uses: Use[];
  /** Every attribute that is read, in a language where reading a missing one is an error. */
  attributes?: Use[];
}

export const opaque = (line: number): Definition => ({ kind: 'definition', line });

/** What a class has when it and its bases declare none. Something unseen may supply one, so it is never certain. */
export function implicitConstructor(line: number): Definition {
  const signatures = [{ parameters: [], takesMoreArguments: false, takesMoreKeywords: false }];
  return { kind: 'definition', line, callable: { signatures, line, endLine: line, isWrapped: true } };
}

export function aliasOf(reference: Reference | undefined, line: number): ImportBinding {
  return reference ? { kind: 'alias', line, ...reference } : opaque(line);
}

export function extended(reference: Reference | undefined, ...names: string[]): Reference | undefined {
  return reference && { specifier: reference.specifier, names: [...reference.names, ...names] };
}

/** Binds a name that may be bound already. Where two bindings could each hold, nothing is known of its value. */
export function bind(names: Map<string, ImportBinding>, name: string, binding: ImportBinding): void {
  const earlier = names.get(name);
  names.set(name, earlier ? merged(earlier, binding) : binding);
}

function merged(earlier: ImportBinding, later: ImportBinding): ImportBinding {
  if (earlier.kind === 'definition' && earlier.isProperty) return earlier;
  if (earlier.kind === 'definition' && earlier.isType) return later;
  if (later.kind === 'definition' && later.isType) return earlier;
  if (earlier.kind === 'alias' && later.kind === 'alias') {
    const isSame = earlier.specifier === later.specifier && earlier.names.join() === later.names.join();
    if (isSame) return earlier;
  }
  if (earlier.kind === 'definition' && later.kind === 'definition' && earlier.callable?.isOverload && later.callable) {
    const signatures = [...earlier.callable.signatures, ...later.callable.signatures];
    return { ...earlier, callable: { ...later.callable, signatures, line: earlier.callable.line } };
  }
  return opaque(earlier.line);
}

export interface LineRange {
  line: number;
  endLine: number;
}
