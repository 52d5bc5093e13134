import type { Claim } from '../../../core/answer.js';

/** Scripts written without spaces, in which a character counts as part of a word. */
const IDEOGRAPH = /\p{sc=Han}/gu;
const SYLLABLE = /[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]/gu;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}/]*/gu;
/** A value, a call or an arrow: what lets two words state a trigger and its result. */
const NOTATION = /[\p{N}=→`]|->|\w[([]/u;

/** Hedges, filler and words for harm in general: a sentence made of these would fit any finding. */
const EMPTY_WORDS = new Set(
  `a an the this that it its these those there they which and or but if when in on at to of for with under by as is are be
  been being get not no some any certain various other all very here later down line way well so then up out into from
  may might can could would will should possibly potentially potential possible perhaps probably likely sometimes
  cause causes caused causing lead leads leading result results resulting introduce introduces create creates happen
  happens occur occurs arise go goes work works behave behaves affect affects impact make makes have has do does
  issue issues problem problems bug bugs error errors failure failures fail fails break breaks trouble risk risks risky
  wrong bad badly incorrect incorrectly correctly properly unexpected unexpectedly unintended undesired unpredictable
  expected intended serious subtle behavior behaviour side effect effects consequences something things thing
  case cases edge situation situations scenario scenarios circumstances conditions future production runtime
  code change application app system program functionality user users input inputs security performance
  esto esta puede podría causar provocar generar problemas errores fallos un una el la los las en de algunos casos
  comportamiento inesperado isso isto pode poderia erros cela ceci peut pourrait causer entraîner des problèmes erreurs
  das dies kann könnte zu probleme problemen fehler fehlern führen verursachen`.split(/\s+/),
);
const HEDGE = /\b(?:may|might|could|can|possibly|potentially|podría|puede|pode|pourrait|peut|könnte|kann)\b|可能/;
const EMPTY_PHRASES =
  /これ[はがに]?|問題|不具合|エラー|可能性|発生|引き起こ|予期しない|動作|があります|します|する|这|可能|会|导致|问题|错误|一些|出现/g;

/**
 * Whether `failure` can hold a trigger and a consequence. "N/A" is too short for both, a repeat of the title adds
 * neither, and "This could cause issues." names nothing. In a language that is not listed here, length alone decides.
 */
export function statesFailure({ failure = '', title }: Pick<Claim, 'failure' | 'title'>): boolean {
  const [stated, titled] = [wordsOf(failure), wordsOf(title)];
  if (titled.includes(stated) || countWords(stated.replace(titled, ' ')) < 2) return false;
  const telling = stated.split(' ').filter((word) => !EMPTY_WORDS.has(word));
  const hasNotation = NOTATION.test(failure);
  const needed = HEDGE.test(stated) && !hasNotation ? 2 : 1;
  return (
    countWords(stated) >= (hasNotation ? 2 : 3) && countWords(telling.join(' ').replace(EMPTY_PHRASES, ' ')) >= needed
  );
}

function wordsOf(text: string): string {
  return text.toLowerCase().match(WORD)?.join(' ') ?? '';
}

function countWords(text: string): number {
  const occurrences = (pattern: RegExp, within = text) => within.match(pattern)?.length ?? 0;
  const spaced = text.replace(IDEOGRAPH, ' ').replace(SYLLABLE, ' ');
  return occurrences(WORD, spaced) + 0.6 * occurrences(IDEOGRAPH) + occurrences(SYLLABLE) / 3;
}
