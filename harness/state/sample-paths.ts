import { diffState } from './diff-state.js';
import { patternMatcher } from './path-pattern.js';

const HASHED_PATHS_MAX = 8;

/** The patterns under which states differ, and only some paths outside them: a whole grid can differ. */
export function samplePaths(first: unknown, second: unknown, patterns: string[], exact: boolean) {
  const coveredBy = patternMatcher(patterns);
  const hashed: string[] = [];
  const unhashed = new Set<string>();
  diffState(first, second, {
    exact,
    ignore(keys) {
      const pattern = coveredBy(keys);
      return pattern === undefined ? hashed.length >= HASHED_PATHS_MAX : unhashed.has(pattern);
    },
    onDifference(keys) {
      const pattern = coveredBy(keys);
      if (pattern === undefined) hashed.push(keys.join('.'));
      else unhashed.add(pattern);
    },
  });
  return { hashed, unhashed: [...unhashed] };
}
