/** A whole number, such as "1,200". The first `toLocaleString` in a process takes 20 ms. */
export const grouped = (count: number) => `${count}`.replace(/\B(?=(\d{3})+$)/g, ',');

/** Such as "1 tick" or "1,200 ticks". */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** JSON on one line, with the spaces that a person would type. */
export function inlineJson(value: unknown): string {
  // JSON escapes the line breaks inside strings, so these are all layout.
  return JSON.stringify(value, null, 1)
    .replace(/(?<=\[)\n *|\n *(?=\])/g, '')
    .replace(/\n */g, ' ');
}

// Control characters, line separators, and the marks that reverse the direction of text.
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/** Makes a user's text safe as part of one line of a terminal or a CI log. */
export function plainText(text: string): string {
  return text
    .replace(UNSAFE, (character) =>
      character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    )
    .replace(/^(\s*):(?=:)/, '$1\\u003a') // GitHub Actions obeys a line that starts with `::`,
    .replace(/##(?=\w*\[)/g, '#\\u0023'); // and `##[` anywhere, as Azure Pipelines does `##vso[`.
}

/** One word of a command, for the shells of this system. Those of Windows take double quotes. */
export function shellWord(text: string): string {
  if (/^[\w./+-][\w./@+-]*$/.test(text)) return text;
  return process.platform === 'win32' ? `"${text}"` : `'${text.replaceAll("'", "'\\''")}'`;
}
