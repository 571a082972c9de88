import { diffState } from '../state/diff-state.js';
import { patternMatcher } from '../state/path-pattern.js';

const HASHED_PATHS_MAX = 8;

/** Some differing paths outside the patterns, and one under each: a whole grid can differ. */
export function samplePaths(first: unknown, second: unknown, patterns: string[], exact: boolean) {
  const coveredBy = patternMatcher(patterns);
  const hashed: string[] = [];
  const unhashed = new Map<string, string>();
  diffState(first, second, {
    exact,
    ignore(path) {
      const pattern = coveredBy(path);
      return pattern === undefined ? hashed.length >= HASHED_PATHS_MAX : unhashed.has(pattern);
    },
    onDifference(path) {
      const pattern = coveredBy(path);
      if (pattern === undefined) hashed.push(path);
      else unhashed.set(pattern, path);
    },
  });
  return { hashed, unhashed: [...unhashed.values()] };
}
