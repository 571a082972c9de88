import { useMemo } from 'preact/hooks';
import { element } from '../element.js';
import type { FailureView, MapEntity, Moment, Point } from './failure-view.js';

interface Props {
  view: FailureView;
  moment: Moment | undefined;
  pick(path: string): void;
}

const [WIDTH, HEIGHT, MARGIN] = [360, 220, 28];
const RADII = [3.5, 7];
const LABELS_MAX = 6;

/** One scale for all ticks and both axes, so that movement and distance look true. */
function projectionOf({ stops }: FailureView) {
  const points = stops
    .flatMap(({ moment }) => moment?.entities ?? [])
    .flatMap((entity) => entity.points.filter((point) => point !== null));
  // Halves, since the distance between two finite numbers can overflow.
  const [across, up] = [0, 1].map((axis) => {
    const least = points.reduce((bound, point) => Math.min(bound, point[axis] / 2), Infinity);
    const most = points.reduce((bound, point) => Math.max(bound, point[axis] / 2), -Infinity);
    return { middle: least + most, reach: Math.max(most - least, 0) };
  });
  const unitsPerPixel = Math.max(
    across.reach / (WIDTH / 2 - MARGIN),
    up.reach / (HEIGHT / 2 - MARGIN),
  );
  const project = ([x, y]: Point): Point => [
    WIDTH / 2 + (x - across.middle) / (unitsPerPixel || 1),
    HEIGHT / 2 - (y - up.middle) / (unitsPerPixel || 1),
  ];
  return { project, width: unitsPerPixel * WIDTH };
}

function shapesOf(
  { path, points }: MapEntity,
  project: (point: Point) => Point,
  hasLabel: boolean,
) {
  const [first, second] = points.map((point) => point && project(point));
  const [x, y] = (first ?? second) as Point;
  const places = points.map((point) => (point ? `(${point.join(', ')})` : 'missing'));
  const anchor = x < WIDTH / 4 ? 'start' : x > WIDTH * 0.75 ? 'end' : 'middle';
  return [
    element('title', '', `${path}: ${[...new Set(places)].join(' and ')}`),
    first && second && element('line', { x1: x, y1: y, x2: second[0], y2: second[1] }),
    [first, second].map(
      (at, side) =>
        at && element('circle', { class: `side-${side}`, cx: at[0], cy: at[1], r: RADII[side] }),
    ),
    hasLabel && element('text', { x, y: y - 12, 'text-anchor': anchor }, path),
  ];
}

/** The first side's entities as dots and the second's as rings: where they agree, each ring has its dot. */
export function EntityMap({ view, moment, pick }: Props) {
  const { project, width } = useMemo(() => projectionOf(view), [view]);
  // Those that differ come first in the moment, and are drawn last, on top.
  const entities = (moment?.entities ?? [])
    .map((entity, index) =>
      element(
        'g',
        { class: entity.differs ? 'entity differs' : 'entity', onClick: () => pick(entity.path) },
        shapesOf(entity, project, entity.differs === true && index < LABELS_MAX),
      ),
    )
    .reverse();
  const picture = {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: 'img',
    'aria-label': 'Map of entities',
  };
  return element(
    'figure',
    'map',
    element('svg', picture, entities),
    element(
      'figcaption',
      '',
      moment?.sides.map((side, index) => element('span', `side side-${index}`, side)),
      width > 0 && element('span', '', `${Number(width.toPrecision(2))} units across`),
      moment?.entitiesCut ? element('span', '', `${moment.entitiesCut} not drawn`) : null,
    ),
  );
}
