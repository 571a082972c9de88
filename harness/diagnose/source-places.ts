import type { Difference } from '../contract/differences.js';
import { locateCallSite, locateFrame } from '../load/source-maps.js';
import { shownPath } from '../plumbing/shown-path.js';
import type { Capture } from '../runtime/protocol.js';
import type { Finding } from './finding.js';

const CALL_SITES_MAX = 5;

/**
 * Where the subject used a built-in that differs: in the phase that went wrong or, for a value that
 * was made earlier and only used there, the latest uses before it.
 */
export function callSitesBefore(
  order: number,
  captures: Capture[],
  differences: readonly Difference[],
  bundlePath: string,
): Finding['callSites'] {
  const phases = captures.flatMap(({ phases }) => phases).sort((a, b) => b.order - a.order);
  const nearestFirst = [
    ...phases.filter((phase) => phase.order <= order).map(({ callSites }) => callSites),
    captures.flatMap(({ earlierCallSites }) => earlierCallSites),
  ];
  const sites = differences.flatMap((difference) => {
    const groups = nearestFirst.map((group) =>
      group.filter((site) => site.difference === difference),
    );
    return groups.find((group) => group.length > 0) ?? [];
  });
  const located = sites
    .flatMap((site) => locateCallSite(site, bundlePath) ?? [])
    .map((site) => ({ ...site, file: shownPath(site.file) }));
  const distinct = new Map(located.map((site) => [JSON.stringify(site), site]));
  return [...distinct.values()].slice(0, CALL_SITES_MAX);
}

/** The innermost frame of a stack trace that is in the subject's own source. */
export function placeOfThrow(trace: string, bundlePath: string): Finding['thrownAt'] {
  // A stack that overflowed ends in any of the functions that recur.
  if (trace.startsWith('RangeError: Maximum call stack')) return undefined;
  const frame = /subject\.mjs(?:\?instance=\d+)?:(\d+):(\d+)/.exec(trace);
  if (frame === null) return undefined;
  const [line, column] = [Number(frame[1]), Number(frame[2])];
  const place = locateFrame({ file: bundlePath, line, column }, bundlePath);
  return place && { ...place, file: shownPath(place.file) };
}
