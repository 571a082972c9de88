import type { Capture } from '../../runtime/protocol.js';
import { diffState } from '../../state/diff-state.js';
import { clipped } from './clipped.js';
import type { Frame, Mark, Point } from './reel.js';

const MARKS_MAX = 300;
const DIFFERENCES_MAX = 20_000;

/** `positions()` is the subject's, and a desync may well put a NaN there. */
function pointOf(value: unknown): Point | null {
  const { 0: x, 1: y } = Object(value);
  return Number.isFinite(x) && Number.isFinite(y) ? [x, y] : null;
}

/** Each differing path, and all above it. */
function differingPaths([first, second]: Capture[], exact: boolean): Set<string> {
  const paths = new Set<string>();
  for (const { path } of diffState(first.state, second.state, {
    exact,
    countMax: DIFFERENCES_MAX,
  })) {
    for (let end = path.length; end > 0; end = path.lastIndexOf('.', end - 1)) {
      paths.add(path.slice(0, end));
    }
  }
  return paths;
}

/** Both sides' entities for the map. If there are too many, those that differ stay. */
export function marksOf(captures: Capture[], exact: boolean): Pick<Frame, 'marks' | 'marksCut'> {
  const sides = captures.map(({ positions }) => new Map(Object.entries(positions ?? {})));
  const paths = new Set(sides.flatMap((side) => [...side.keys()]));
  const differing = paths.size > 0 ? differingPaths(captures, exact) : paths;
  const marks = [...paths]
    .map((path): Mark => {
      const differs = differing.has(path) || sides.some((side) => !side.has(path));
      return {
        path: clipped(path),
        points: [pointOf(sides[0].get(path)), pointOf(sides[1].get(path))],
        differs: differs || undefined,
      };
    })
    .filter(({ points }) => points.some(Boolean))
    .sort((a, b) => Number(b.differs ?? false) - Number(a.differs ?? false))
    .slice(0, MARKS_MAX);
  return { marks, marksCut: paths.size - marks.length };
}
