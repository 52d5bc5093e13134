const FRONT_MATTER = /^---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/;
/** Without patterns, their own tools use these only when somebody asks for them. */
const ON_REQUEST = /\.mdc$|\.instructions\.md$/;

/**
 * A guideline's text, and the paths that its front matter names: Copilot's `applyTo`, Cursor's `globs` or Claude's
 * `paths`. Undefined means every path, and an empty list none. Cursor writes `globs: *.ts`, which no YAML reader takes.
 */
export function readFrontMatter(path: string, text: string): { globs?: string[]; body: string } {
  const [whole, matter] = FRONT_MATTER.exec(text) ?? [];
  if (whole === undefined || matter === undefined) return { body: text.trim() };
  const body = text.slice(whole.length).trim();
  const settingOf = (keys: string) => new RegExp(`^(?:${keys}):(.*(?:\\n[ \\t-].*)*)`, 'm').exec(matter)?.[1] ?? '';
  if (settingOf('excludeAgent').includes('code-review')) return { globs: [], body };
  if (/^\s*["']?true/i.test(settingOf('alwaysApply'))) return { body };

  const list = settingOf('applyTo|globs|paths')
    .replace(/\s#.*|^\s*- /gm, '')
    .trim()
    .replace(/^\[(.*)\]$/s, '$1');
  const globs = (list.match(/(?:\{[^{}]*\}|[^,\n])+/g) ?? [])
    .map((glob) => glob.replace(/["']/g, '').trim())
    .filter(Boolean);
  return globs.length > 0 || ON_REQUEST.test(path) ? { globs, body } : { body };
}
