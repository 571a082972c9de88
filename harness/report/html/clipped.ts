/** Keeps one long name or value from swelling the page. */
export function clipped(text: string, lengthMax = 400): string {
  return text.length > lengthMax ? `${text.slice(0, lengthMax)}…` : text;
}
