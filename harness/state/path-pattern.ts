import { Filter } from './ignore.js';

/** Finds the first of the patterns that covers a path, given as its keys. `*` matches one key. */
export function patternMatcher(
  patterns: readonly string[],
): (keys: readonly string[]) => string | undefined {
  const atRoot = Filter.of(patterns);
  return (keys) => {
    const covering: string[] = [];
    let filter = atRoot;
    for (let at = 0; filter && at < keys.length; at++) {
      filter = filter.step(keys[at]);
      if (filter) covering.push(...filter.ended);
    }
    return patterns.find((pattern) => covering.includes(pattern));
  };
}
