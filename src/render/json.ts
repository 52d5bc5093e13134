/** Indented JSON in which nothing can steer a terminal or a workflow's log. It parses to the same value. */
export function renderJson(value: unknown): string {
  return escapeSignals(`${JSON.stringify(value, null, 2)}\n`);
}

export function escapeSignals(json: string): string {
  return json.replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]|(?<=#)#(?=\[)/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
