import type { Severity } from '../../core/finding.js';
import { codeSpan } from '../../core/plain-text.js';
import { truncate } from '../../core/text.js';
import type { Redact } from '../../secrets/redact.js';
import type { Component, Rule, SarifResult, ToolRun } from './log.js';

const TITLE_LENGTH = 160;
const BODY_LENGTH = 2000;

interface Description {
  /** `tool/rule`. */
  rule: string;
  /** What the tool's level amounts to. It never blocks. */
  severity: Severity;
  title: string;
  body: string;
}

/** The first word of the tool's name: "Semgrep OSS" is `semgrep`. */
export function toolId(run: ToolRun): string {
  return /[\p{L}\d][\p{L}\d_.-]{0,39}/u.exec(run.tool.driver.name)?.[0].toLowerCase() ?? 'sarif';
}

/** The text is redacted before it is cut, since half of a secret would not be recognised. */
export async function describe(result: SarifResult, run: ToolRun, redact: Redact): Promise<Description> {
  const component = run.tool.extensions?.[result.rule?.toolComponent?.index ?? -1] ?? run.tool.driver;
  const statedId = result.ruleId ?? result.rule?.id;
  const rule =
    component.rules?.[result.rule?.index ?? result.ruleIndex ?? -1] ??
    component.rules?.find(({ id }) => id === statedId);
  const id = (statedId || rule?.id || 'result').slice(0, 200).replace(/[^\p{L}\d_.@/:-]+/gu, '-');

  const summary = await redact(rule?.shortDescription?.text?.trim() ?? '');
  const message = (await redact(messageOf(result, rule, component))) || summary || id;
  const title = truncate(headlineOf(message, summary), TITLE_LENGTH);
  const help = rule?.helpUri?.startsWith('http') ? ` See ${codeSpan(await redact(rule.helpUri))}.` : '';
  // Ruff's summary is the message's template, and Semgrep's only names the rule.
  const addsNothing = message.includes(summary) || /\{\w+\}/.test(summary) || summary.endsWith(id);
  const paragraphs = [message === title ? '' : message, addsNothing ? '' : summary].map((paragraph) =>
    truncate(paragraph, BODY_LENGTH),
  );
  const body = [...paragraphs, `Reported by ${truncate(run.tool.driver.name, 60)}.${help}`]
    .filter(Boolean)
    .join('\n\n');

  // A result that only asks for a look has no level of its own.
  const level = (result.kind ?? 'fail') === 'fail' ? (result.level ?? rule?.defaultConfiguration?.level) : 'none';
  return {
    rule: `${toolId(run)}/${id}`,
    severity: level === 'note' || level === 'none' ? 'info' : 'minor',
    title,
    body,
  };
}

function messageOf({ message }: SarifResult, rule: Rule | undefined, component: Component): string {
  const key = message?.id ?? '';
  const stored = rule?.messageStrings?.[key] ?? component.globalMessageStrings?.[key];
  const template = message?.text ?? stored?.text ?? message?.markdown ?? '';
  const values = message?.arguments;
  // Tools that use no arguments do not double their braces either.
  const filled = values?.length
    ? template.replace(/\{\{|\}\}|\{(\d{1,3})\}/g, (mark, index?: string) =>
        index ? (values[Number(index)] ?? mark) : mark.charAt(0),
      )
    : template;
  // `[text](1)` links to another location of the result, whereas `handlers[kind](1)` is a call.
  return filled.replace(/(?<![\w)\]])\[((?:\\.|[^\\[\]]){1,200})\]\(\d+\)/g, '$1').trim();
}

/** The first line, except that Trivy's message is a form that starts with the file's name. */
function headlineOf(message: string, summary: string): string {
  const fromForm = /^(?:Artifact|Package): /.test(message) && (/^Message: (.+)/m.exec(message)?.[1] ?? summary);
  return (fromForm || message).split('\n', 1)[0]?.trim() ?? '';
}
