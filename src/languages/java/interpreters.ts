import type { Danger } from '../pack.js';

const SPRING = /\bSpelExpressionParser\b|\borg\.springframework\.expression\b/;

/** The interpreters that Java and Kotlin share: script engines, Groovy and Spring's expressions. */
export const interpreters: Danger = {
  candidates: /\b(eval(uate)?|parse(Expression|Raw))\s*\(/g,
  requires: /engine|GroovyShell|Spel|springframework\.expression/i,
  inputs({ call, file: { text } }) {
    if (!call?.receiver) return [];
    if (call.name.startsWith('parse')) return SPRING.test(text) ? [call.args[0]] : [];
    const isEngine =
      call.name === 'eval'
        ? /engine/i.test(call.receiver.text) || /\bScriptEngine\b/.test(text)
        : /shell/i.test(call.receiver.text) && text.includes('GroovyShell');
    return isEngine ? [call.args[0]] : [];
  },
  // The simple context lets an expression reach no types.
  isSafe: ({ match, file: { text } }) =>
    match.text.startsWith('parse') &&
    text.includes('SimpleEvaluationContext') &&
    !text.includes('StandardEvaluationContext'),
  // Spring's expressions mostly come from the program's own annotations.
  isDeliberate: ({ match }) => match.text.startsWith('parse'),
};
