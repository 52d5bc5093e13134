// What a pack says about its grammar and its standard library, so that shared code can read its trees.
import type { Node } from 'web-tree-sitter';
import type { FormatStyle } from './formats.js';

/** What a node is, in any language. The roles in brackets are the children that shared code asks for. */
export type Kind =
  /** A comment, and any node that holds its text. */
  | 'comment'
  | 'string'
  /** The plain text within a string, and other text that is not code. */
  | 'text'
  /** Says nothing, as the quotes of a string do. */
  | 'filler'
  /** A number, a truth value or anything else whose text nobody outside can choose. */
  | 'scalar'
  /** A name that can stand for a variable. */
  | 'identifier'
  /** Stands for its `value`, or else its first child: parentheses, a cast, an interpolation. */
  | 'wrapper'
  | 'list'
  /** Any other node that holds just what its children hold: a map, or strings side by side. */
  | 'collection'
  /** (key, value) */
  | 'pair'
  /** `a[b]` */
  | 'element'
  /** (object, property) */
  | 'member'
  /** (function, object, arguments) */
  | 'call'
  | 'arguments'
  /** (name, value) An argument that has a node of its own. With a name it is a keyword argument. */
  | 'argument'
  | 'unary'
  /** (left, operator, right) */
  | 'binary'
  | 'comparison'
  /** (condition, consequence, alternative) */
  | 'ternary'
  /** (condition, consequence) Runs only sometimes, even without a block. */
  | 'branch'
  | 'block'
  /** (name, parameters) */
  | 'function'
  /** (parameters, body) A function without a name. */
  | 'closure'
  /** Keeps the names that are defined in it to itself. */
  | 'class'
  /** (name) Gives a name to a function or a class. */
  | 'definition'
  /** (type, value) The node directly around a parameter's name. */
  | 'parameter'
  /** A parameter's child that may say where its value comes from. */
  | 'annotation'
  /** (name, type, value) */
  | 'declaration'
  /** An expression that stands by itself. */
  | 'statement'
  /** Holds declarations or assignments, which outside functions are symbols. */
  | 'declarations'
  /** (left, operator, right) */
  | 'assignment'
  /** An assignment that also declares its variable. */
  | 'declaringAssignment'
  /** `a, b` on either side of an assignment. */
  | 'sequence'
  /** Takes a value apart. */
  | 'pattern'
  /** (left, right, type) `left` takes each piece of `right` in turn. */
  | 'loop'
  /** Uses its variable before it names it. */
  | 'comprehension';

export type Role =
  | 'name'
  | 'type'
  | 'key'
  | 'value'
  | 'object'
  | 'property'
  | 'function'
  | 'arguments'
  | 'parameter'
  | 'parameters'
  | 'body'
  | 'left'
  | 'operator'
  | 'right'
  | 'condition'
  | 'consequence'
  | 'alternative'
  /** What a `switch` or one of its cases compares. */
  | 'subject';

/** The name of a field, a place among the named children (-1 is the last), or a function that finds the child. */
export type Locator = string | number | ((node: Node) => Node | null | undefined);

export const SYMBOL_KINDS = ['function', 'method', 'class', 'type', 'variable', 'field'] as const;
export type SymbolKind = (typeof SYMBOL_KINDS)[number];

/** A call or an instantiation. */
export interface Call {
  node: Node;
  /** The last name before the arguments: `query` in `this.db.query()`. */
  name: string;
  nameNode: Node;
  receiver?: Node;
  /** The positional arguments. */
  args: Node[];
  keywords: Map<string, Node>;
}

/** A place where a name gets, or adds to, its value. */
export interface Binding {
  name: Node;
  /** `pick` takes one piece of `values`, as a loop or a destructuring does. */
  kind: 'assign' | 'append' | 'pick' | 'parameter' | 'import' | 'definition';
  values: Node[];
  /** Where the name is visible. Only a declaration has one. */
  scope?: Node;
  /** The declared type, as written. */
  type?: string;
  /** What an import brings in, as a dotted name. */
  imported?: string;
}

/** A piece of a string that is not known until the program runs. */
export interface Value {
  /** The expression where it joins the string. */
  node: Node;
  /** The expression that it came from, once variables are followed. */
  origin: Node;
  /** Why it may well be safe. It then counts only where no other value does. */
  doubt?: string;
  /** Whether it comes back from one of the file's own methods, which a bare name calls. */
  isReturned?: boolean;
}

/** Constant text, or a value. */
export type Part = string | Value;

/** Stands for a number, or for a constant whose text is not in the file. */
export const CONSTANT = '0';

/** Takes expressions apart. Undefined means that nothing is known. */
export interface Reader {
  readonly text: string;
  read(node: Node | undefined): Part[];
  all(nodes: readonly (Node | undefined)[]): Part[];
  /** Whichever piece is taken from a table of constants is a constant. */
  pieceOf(collection: Node | undefined): Part[] | undefined;
  join(list: Node | undefined, separator: Node | undefined): Part[];
  format(format: Node | undefined, style: FormatStyle, args: Node[], keywords?: Call['keywords']): Part[] | undefined;
  bindingsOf(name: Node): Binding[];
}

/** What an operator gives: both sides joined, either side, the right one, the left one repeated, and so on. */
export type Operation = 'join' | 'either' | 'right' | 'repeat' | 'path' | 'format' | 'number' | 'unknown';

/** Each adds to the names that all languages share, in known-names.ts. */
export interface Names {
  /** Calls whose text nobody can choose: numbers, dates, generated ids. */
  harmless?: RegExp;
  /** Calls whose result is their receiver and arguments, more or less. */
  passing?: RegExp;
  /** Calls that take a piece of their receiver, such as an entry of a table. */
  picking?: RegExp;
  /** Calls that add their arguments to their receiver. */
  appending?: RegExp;
  /** Calls that hand each item of their receiver to a closure. */
  walking?: RegExp;
  /** Calls that say whether their receiver holds their argument. */
  containing?: RegExp;
  /** Calls like C's `sprintf`, with their receiver: `fmt.Sprintf`. */
  printf?: RegExp;
  /** Calls that make a string of a literal and their other arguments. */
  formatting?: RegExp;
  /** Calls that make a list of their arguments. */
  listing?: RegExp;
  /** Receivers that are modules rather than values. */
  library?: RegExp;
  /** Names that the file does not declare, and members, which are constants by convention. */
  constant?: RegExp;
  /** Declared types that cannot hold text, where the language enforces them. */
  numericType?: RegExp;
  /** Expressions that are mostly numbers where a query leaves them unquoted, in a language without declared types. */
  likeNumber?: RegExp;
  /** Declared types that hold text, in a language whose types keep text out of every other value. */
  textType?: RegExp;
  /** Expressions that a request or a user supplies. */
  input?: RegExp;
  /** Names within `input` that mean something else as a parameter. */
  likeInput?: RegExp;
  /** Expressions that whoever runs the program supplies. */
  setting?: RegExp;
}

export interface Syntax {
  /** The grammar's node types of each kind, separated by spaces. */
  kinds: Partial<Record<Kind, string>>;
  /** By node type, the children that are not in a field named like their role. */
  roles: Record<string, Partial<Record<Role, Locator>>>;
  /** The node types that are symbols, separated by spaces. Each has a `name`. */
  symbols: Partial<Record<SymbolKind, string>>;
  names: Names;
  /** Beyond `+`, `||`, `??`, `or`, `&&` and `and`. Any other gives a number. */
  operators?: Record<string, Operation>;
  /** Whether a variable that the file never assigns may be filled through a pointer or by a framework. */
  setsIndirectly?: boolean;
  /** Whether code outside the file can assign the variable that this name declares. */
  isSetOutside?(declared: Node): boolean;
  /** Who can call this function, where the language keeps others from it. `modifiers` are the words before its name. */
  callersOf?(owner: Node, modifiers: string[]): 'file' | 'subclasses' | undefined;
  /** Whether code in other files is meant to call this function or closure. */
  isEntry?(owner: Node): boolean;
  /** The field that a name without a binding may stand for. */
  ownFieldOf?(name: string): string;

  /** Where the variable of a declaration, an assignment or a loop is visible, if not in the nearest block. */
  scopeOf?(owner: Node): Node | undefined;
  /** A binding that the kinds cannot describe, such as an import. */
  bindingAt?(name: Node): Binding | undefined;
  /** The module that a call loads, or the function that it wraps. */
  aliasOf?(call: Call): string | Node | undefined;
  /** The parts of an expression that the kinds and names cannot describe. It is asked first. */
  read?(node: Node, call: Call | undefined, reader: Reader): Part[] | undefined;
  /** The source of a pattern for a check of an expression, given that expression as a pattern. */
  validation?(expression: string): string;
  /** The strings that serve as comments. */
  docstringsIn?(root: Node): Node[];
  /** The item and the list of a condition such as `item in list`. */
  membership?(condition: Node): (Node | undefined)[] | undefined;
}
