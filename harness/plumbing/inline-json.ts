/** JSON on one line, with the spaces that a person would type. */
export function inlineJson(value: unknown): string {
  // JSON escapes the line breaks inside strings, so these are all layout.
  return JSON.stringify(value, null, 1)
    .replace(/(?<=\[)\n *|\n *(?=\])/g, '')
    .replace(/\n */g, ' ');
}
