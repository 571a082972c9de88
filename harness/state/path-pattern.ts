/** Finds the first of the patterns that covers a path. `*` matches one segment. */
export function patternMatcher(patterns: readonly string[]): (path: string) => string | undefined {
  const split = patterns.map((pattern) => pattern.split('.'));
  return (path) => {
    const segments = path.split('.');
    const index = split.findIndex(
      (wanted) =>
        wanted.length <= segments.length &&
        wanted.every((segment, at) => segment === '*' || segment === segments[at]),
    );
    return patterns[index];
  };
}
