import { useMemo, useState } from 'preact/hooks';
import { element, legend } from '../element.js';
import type { FailureView, MapEntity, Moment, Point } from './failure-view.js';

interface Props {
  view: FailureView;
  moment: Moment | undefined;
  pick(path: string): void;
}

const [WIDTH, HEIGHT, MARGIN] = [360, 220, 28];
const RADII = [3.5, 7];
/** On the narrowest phone, this makes a target of 24 pixels. */
const TOUCH_RADIUS = 18;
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
    element('circle', { class: 'touch', cx: x, cy: y, r: TOUCH_RADIUS }),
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
  const [focused, setFocused] = useState<string>();
  const all = moment?.entities ?? [];
  // The map is one stop of the Tab key, and the arrow keys go through its entities.
  const current = all.find(({ path }) => path === focused) ?? all.at(0);
  /** The targets of entities that stand close together overlap. */
  function nearestTo({ clientX, clientY, target }: MouseEvent): MapEntity {
    const toMap = (target as SVGGraphicsElement).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toMap);
    const distance = ({ points }: MapEntity) =>
      Math.min(
        ...points.map((point) => {
          const [left, top] = point ? project(point) : [Infinity, 0];
          return Math.hypot(left - x, top - y);
        }),
      );
    return all.reduce((best, one) => (distance(one) < distance(best) ? one : best));
  }
  const shapes = all.map((entity, index) => {
    const attributes = {
      key: entity.path,
      class: entity.differs ? 'entity differs' : 'entity',
      role: 'button',
      tabindex: entity === current ? 0 : -1,
      onFocus: () => setFocused(entity.path),
      onClick: (event: MouseEvent) =>
        pick(((event.target as Element).matches('.touch') ? nearestTo(event) : entity).path),
      onKeyDown: (event: KeyboardEvent) => onKey(event, () => pick(entity.path)),
    };
    return element(
      'g',
      attributes,
      shapesOf(entity, project, entity.differs === true && index < LABELS_MAX),
    );
  });
  const picture = {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: 'group',
    'aria-label': 'Map of entities',
  };
  return element(
    'figure',
    'map',
    // Those that differ come first in the list, and are drawn last, on top.
    element('svg', picture, shapes.reverse()),
    element(
      'figcaption',
      '',
      legend([
        moment && ['side side-0', moment.sides[0]],
        moment && ['side side-1', moment.sides[1]],
        ['differing-entity', 'a name in red: its state differs; a line joins its two places'],
      ]),
      width > 0 && `The map is ${Number(width.toPrecision(2))} units wide. `,
      moment?.entitiesCut ? `${moment.entitiesCut} not drawn. ` : null,
      'Click an entity, or use the arrow keys and Enter, to open it in the state.',
    ),
  );
}

function onKey(event: KeyboardEvent, pick: () => void): void {
  const { key } = event;
  const { previousElementSibling: next, nextElementSibling: previous } =
    event.currentTarget as Element;
  if (key === 'Enter' || key === ' ') pick();
  else if (/^Arrow(?:Right|Down)$/.test(key)) (next as SVGElement | null)?.focus();
  else if (/^Arrow(?:Left|Up)$/.test(key)) (previous as SVGElement | null)?.focus();
  else return;
  event.preventDefault();
}
