/** A key may hold dots, and then takes as many of the pattern's segments. */
function covers(segments: readonly string[], keys: readonly string[]): boolean {
  let at = 0;
  for (const key of keys) {
    if (at === segments.length) break;
    const isWild = segments[at] === '*';
    const count = isWild ? 1 : key.split('.').length;
    if (!isWild && segments.slice(at, at + count).join('.') !== key) return false;
    at += count;
  }
  return at === segments.length;
}

/** Finds the first of the patterns that covers a path, given as its keys. `*` matches one key. */
export function patternMatcher(
  patterns: readonly string[],
): (keys: readonly string[]) => string | undefined {
  const split = patterns.map((pattern) => pattern.split('.'));
  return (keys) => patterns[split.findIndex((segments) => covers(segments, keys))];
}
