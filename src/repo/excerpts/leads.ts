import { posix } from 'node:path';
import { groupBy } from '../../core/collections.js';
import { isDistinctive, lineBefore, mentions, mentionsOf } from '../../core/tokens.js';
import { isTestOrExample, provenanceHints } from '../../languages/path-kind.js';
import { familyOfFile, Layout } from '../layout/layout.js';
import type { Clue } from './clues.js';
import {
  computesWith,
  isImport,
  isMarkup,
  isOwnReceiver,
  isStyle,
  type NameUse,
  selectorsIn,
  useBetween,
} from './names.js';
import { isPrivateOn, reachedThrough, typeAround } from './reach.js';

/** A line outside the diff that may decide whether the change is right. */
export interface Lead {
  layout: Layout;
  line: number;
  /** `declares` and `mentions` say what the line does with `name`. */
  kind: 'declares' | 'mentions' | 'breaks';
  name: string;
  worth: number;
  /** Leads of one topic tell much the same, so each that is shown lowers the worth of the others. */
  topic: string;
  clue?: Clue;
}

/** How likely a name is to mean the same in another file, when the name is rare and when it is common. */
const KINSHIP = {
  own: { rare: 1, common: 0.8 },
  linked: { rare: 0.8, common: 0.25 },
  neighbour: { rare: 0.6, common: 0.03 },
  stranger: { rare: 0.45, common: 0 },
  foreign: { rare: 0.15, common: 0 },
};
const DATA = /^(?:jsonc?|json5|ya?ml|toml|ini|cfg|conf|properties|xml|env|)$/;
const PROTOTYPE = /^\w[\w *]* \**\w+\((?:[^="]*\);|[^="()]*,)$/;
const INDEX_FILE = /^(?:index|__init__|mod|lib|main)$/;
/** A name in more files than this is vocabulary. A name of several words may be in more. */
const RARE = { word: 6, phrase: 60 };
const FAMILIAR_FILES = 15;
/** Whoever sets a value tells more about it than whoever reads it. */
const WRITER = 1.7;
/** A declaration that fits less well than this share of the best one is of something else. */
const NAMESAKE = 0.7;
/** What is left of a member's worth when nothing ties its type to the change. */
const OTHER_TYPE = 0.35;
const FILES_EXAMINED = 32;
const MENTIONS_EXAMINED = 60;

const isVendored = (path: string) => provenanceHints(path).some(({ kind }) => kind === 'vendored');

/** The name by which other files import or include this one. A Go package goes by its folder. */
function stemOf(path: string): string {
  const { name, dir } = posix.parse(path);
  return INDEX_FILE.test(name) || path.endsWith('.go') ? posix.basename(dir) : name.replace(/\.d$/, '');
}

/** Weighs the places at which a clue's name stands. Nothing is parsed, so it works alike in every language. */
export class LeadFinder {
  readonly #layouts = new Map<string, Layout>();
  readonly #imports = new Map<string, string>();

  layout(path: string, text: string): Layout {
    const layout = this.#layouts.get(path) ?? new Layout(path, text);
    this.#layouts.set(path, layout);
    return layout;
  }

  /** `holders` are the files that hold the name. The clue's own file must have been laid out. */
  leadsFor(clue: Clue, holders: ReadonlyMap<string, string>): Lead[] {
    const isRare = holders.size <= (isDistinctive(clue.name) ? RARE.phrase : RARE.word);
    const files = [...holders]
      .map(([path, text]) => ({ path, text, kinship: this.#kinship(clue, path, text, isRare) }))
      .filter(({ kinship }) => kinship > 0)
      .sort((a, b) => b.kinship - a.kinship);
    const declares = ({ text }: { text: string }) => looksDeclared(clue.name, text);
    const examined = [...files.slice(0, FILES_EXAMINED), ...files.slice(FILES_EXAMINED).filter(declares).slice(0, 4)];
    const home = this.#layouts.get(clue.path)?.text ?? '';
    const found = examined.flatMap(({ path, text, kinship }) => leadsIn(this.layout(path, text), clue, kinship, home));
    const leads = withoutNamesakes(found, clue);

    // What half the repository calls is seldom misunderstood.
    const familiarity = Math.min(1, Math.sqrt(FAMILIAR_FILES / holders.size));
    // The more places there are, the less each one tells. Of several declarations, at most one is meant.
    return [...groupBy(leads, ({ topic }) => topic).values()].flatMap((alike) => {
      const kind = alike[0]?.kind;
      const total = alike.reduce((sum, { worth }) => sum + worth, 0) * Math.max(1, files.length / FILES_EXAMINED);
      const share =
        kind === 'declares' ? (familiarity * clue.declared) / (total + 0.2) : clue.used / Math.sqrt(total + 0.5);
      return share > 0 ? alike.map((lead) => ({ ...lead, worth: lead.worth * share * substanceOf(lead) })) : [];
    });
  }

  #kinship(clue: Clue, path: string, text: string, isRare: boolean): number {
    const of = (kin: keyof typeof KINSHIP) => KINSHIP[kin][isRare ? 'rare' : 'common'];
    if (path === clue.path) return of('own');
    const own = this.#layouts.get(clue.path)?.text ?? '';
    if (isOutOfReach(clue, own, path)) return 0;
    const weight = isTestOrExample(path) || (isVendored(path) && !isVendored(clue.path)) ? 0.1 : 1;
    const [family, ownFamily] = [familyOfFile(path), familyOfFile(clue.path)];
    if (family !== ownFamily) {
      if (isMarkup(path) || isMarkup(clue.path)) return weight * of(clue.role === 'string' ? 'linked' : 'stranger');
      const isKey = DATA.test(ownFamily) || (clue.role === 'string' && !DATA.test(family));
      return weight * of(isKey ? 'stranger' : 'foreign');
    }
    const isSameFolder = posix.dirname(path) === posix.dirname(clue.path);
    if (clue.receiver === stemOf(path)) return weight * of('own');
    const isLinked =
      (isSameFolder && family === 'go') ||
      mentions(this.#importsOf(clue.path, own), stemOf(path)) ||
      mentions(this.#importsOf(path, text), stemOf(clue.path));
    const owner = clue.edit || isOwnReceiver(clue.receiver) ? clue.owner : undefined;
    const knowsOwner = owner !== undefined && mentions(text, owner);
    return (
      weight *
      (of(isLinked || knowsOwner ? 'linked' : isSameFolder ? 'neighbour' : 'stranger') * (knowsOwner ? 1.25 : 1))
    );
  }

  #importsOf(path: string, text: string): string {
    const imports =
      this.#imports.get(path) ??
      (text.match(/^.{0,80}\b(?:import|from|include|require\w*|use|using)\b.{0,200}|^\t(?:\w+ )?"[\w./-]+"$/gm) ?? [])
        .filter((line) => isImport(line) || line.endsWith('"'))
        .join('\n');
    this.#imports.set(path, imports);
    return imports;
  }
}

/** Whether the name must mean something else in another file. `home` is the text of the clue's own. */
function isOutOfReach({ name, role, edit, path: from }: Clue, home: string, path: string): boolean {
  if (role === 'string') return false;
  if (edit?.isPrivate || isStyle(path)) return true;
  if (from.endsWith('.go'))
    return path.endsWith('.go') && /^[a-z]/.test(name) && posix.dirname(path) !== posix.dirname(from);
  return familyOfFile(from) === 'js' && (name.startsWith('#') || home.includes(`.#${name}`));
}

/** A name without a receiver means the nearest of its declarations. Only a method can be overridden from afar. */
function withoutNamesakes(leads: Lead[], { receiver, edit, role }: Clue): Lead[] {
  if (receiver !== undefined || edit || role === 'string') return leads;
  const nearest = Math.max(...leads.map(({ kind, worth }) => (kind === 'declares' ? worth : 0)));
  return leads.filter(({ kind, worth }) => kind !== 'declares' || worth >= NAMESAKE * nearest);
}

/** The declaration of a variable or a field says little more than its uses do. A constant's gives its value. */
function substanceOf({ kind, layout, line, name }: Lead): number {
  const declaration = kind === 'declares' ? layout.declarationOn(line) : undefined;
  return declaration?.kind === 'value' && name !== name.toUpperCase() ? 0.25 : 1;
}

function looksDeclared(name: string, text: string): boolean {
  for (const mention of mentionsOf(name, text)) {
    if (/^(?:\w[^=(]*|func \([^()]*\) |\s*(?:def|fn|fun|function|class) )?$/.test(lineBefore(mention))) return true;
  }
  return false;
}

function leadsIn(layout: Layout, clue: Clue, kinship: number, home: string): Lead[] {
  const isOwnFile = layout.path === clue.path;
  const found = usesIn(layout, clue.name);
  // `import { total as sum }`, `sum = require('./cart').total`
  const alias = found.map(({ text }) => aliasOn(text, clue.name)).find(Boolean);
  const uses = [...found, ...(alias && alias !== clue.name ? usesIn(layout, alias) : [])];
  const hasNamesake = !isOwnFile && found.some(({ line, text }) => isPrivateCopy(layout, line, text, clue.name));
  const isImported = found.some(({ text, line }) => isImport(text) || !layout.ownerOf(line));

  return uses.flatMap(({ line, text, use }): Lead[] => {
    const { name } = use;
    const declaration = layout.declarationOn(line);
    if (clue.used === 0 && declaration?.name !== name) return [];
    if (isImport(text) || (/^\s*\w+,?$/.test(text) && !layout.ownerOf(line))) return [];
    if (!declaration && PROTOTYPE.test(text)) return [];
    if (isStyle(layout.path) && !selectorsIn(text).some((selector) => selector.name === name)) return [];
    const isMember = declaration?.name === name || isOwnReceiver(use.receiver);
    const fit = kinship * (isMember && isOfOtherType(layout, line, clue, home) ? OTHER_TYPE : 1);
    if (declaration?.name === name) {
      const isEditedOne = isOwnFile && clue.edit && reachedThrough(layout, line).owner === clue.owner;
      if (isEditedOne || (!isOwnFile && isPrivateOn(layout, line))) return [];
      const worth =
        fit * declarationFit(layout, line, clue) * (declaration.kind === 'value' && clue.role === 'call' ? 0.2 : 1);
      return worth > 0 ? [{ layout, line, kind: 'declares', name, worth, topic: `declares ${name}`, clue }] : [];
    }
    if (use.receiver === undefined && use.role !== 'string' && hasNamesake) return [];
    const computes =
      clue.edit?.isRescaled && layout.lines.slice(line - 1, line + 2).some((next) => computesWith(next.slice(0, 300)));
    const worth =
      fit *
      (clue.role === 'string' && isMarkup(layout.path) ? 1 : useFit(use, clue, isOwnFile || isImported)) *
      (use.role === 'write' ? WRITER : 1) *
      (computes ? (computesWith(text) ? 3 : 1.5) : 1);
    const topic = `${use.role === 'write' && !clue.edit ? 'writes' : 'mentions'} ${clue.name}`;
    return worth > 0 ? [{ layout, line, kind: 'mentions', name, worth, topic, clue }] : [];
  });
}

/** Whether a line is in a type that the clue's file does not name, and whose own file does not name the clue's type. */
function isOfOtherType(layout: Layout, line: number, clue: Clue, home: string): boolean {
  const type = typeAround(layout, line);
  return type !== undefined && !mentions(home, type) && !(clue.owner && mentions(layout.text, clue.owner));
}

function usesIn(layout: Layout, name: string): { line: number; text: string; use: NameUse }[] {
  const uses = [];
  let previous = 0;
  for (const mention of mentionsOf(name, layout.text)) {
    const { line } = mention;
    const before = lineBefore(mention);
    if (line === previous || !layout.isCode(line) || /\s(?:\/\/|#|--) /.test(before)) continue;
    previous = line;
    const text = (layout.lines[line - 1] ?? '').slice(0, 300);
    if (name.includes('-') && /^-\w/.test(mention.after)) continue;
    const use = useBetween(before, name, mention.after.split('\n', 1).join(''));
    if (uses.push({ line, text, use }) === MENTIONS_EXAMINED) break;
  }
  return uses;
}

function aliasOn(text: string, name: string): string | undefined {
  if (!isImport(text) && !/^\s*\w+ as \w+,?$/.test(text)) return undefined;
  return [...text.matchAll(/(\w+)(?: as |: )(\w+)/g)].find(([, original]) => original === name)?.[2];
}

/** A file that declares the name at its own top level means its own. */
function isPrivateCopy(layout: Layout, line: number, text: string, name: string): boolean {
  return /^\S/.test(text) && !isImport(text) && layout.declarationOn(line)?.name === name;
}

/** How well a declaration suits the way in which the change uses its name. */
function declarationFit(layout: Layout, line: number, clue: Clue): number {
  const isOwnFile = layout.path === clue.path;
  const isMember = layout.around(line).length > 1 || /^func \(/.test(layout.lines[line - 1] ?? '');
  if (clue.edit) return isMember ? 1 : 0;
  if (isOwnReceiver(clue.receiver) || clue.receiver === undefined) return isOwnFile ? 3 : 1;
  return isMember || clue.receiver === stemOf(layout.path) ? 1 : 0.4;
}

/** How likely a use is to be of the same thing, and to matter. `isInScope` says that the bare name can mean it. */
function useFit(use: NameUse, clue: Clue, isInScope: boolean): number {
  const isMember = clue.receiver !== undefined || (clue.edit !== undefined && clue.owner !== undefined);
  if (use.role === 'string' || clue.role === 'string')
    return use.role === clue.role ? 1 : isDistinctive(clue.name) ? 0.6 : 0.1;
  if (clue.role === 'call' && use.role !== 'call' && !isDistinctive(clue.name)) return 0.2;
  if (use.receiver === undefined) {
    if (use.role === 'key') return 0.4;
    return isMember ? (use.role === 'call' ? 0.5 : 0.15) : isInScope || isDistinctive(clue.name) ? 1 : 0.3;
  }
  const isSameReceiver = use.receiver === clue.receiver || (clue.edit && use.receiver === stemOf(clue.path));
  return isSameReceiver ? 1 : isDistinctive(clue.name) ? 0.8 : clue.edit && isMember ? 0.6 : 0.25;
}
