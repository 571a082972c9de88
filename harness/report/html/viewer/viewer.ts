import { type ComponentChildren, h } from 'preact';
import { useState } from 'preact/hooks';
import { plainText } from '../../../plumbing/text.js';
import { element, legend } from '../element.js';
import { EntityMap } from './entity-map.js';
import {
  CATEGORIES,
  type FailureView,
  type Moment,
  type Stop,
  type TimelineEvent,
} from './failure-view.js';
import { StateTable } from './state-table.js';

/** A crash has no state of its own, so the slider starts on the last state before it. */
function firstStop({ stops, flags: [{ stop: failed }] }: FailureView): number {
  const withState = stops.findLastIndex(({ moment }, index) => moment && index <= failed);
  return withState >= 0 ? withState : failed;
}

function badges({ rows }: FailureView, { root, hashes, hashDiffers }: Moment) {
  const badge = (differs: boolean, bad: string, good: string) =>
    element('span', differs ? 'badge failed' : 'badge passed', differs ? bad : good);
  return [
    badge(rows[root].differs === true, 'state differs', 'state equal'),
    hashes && badge(hashDiffers, 'hashes differ', 'hashes equal'),
  ];
}

function eventList({ events, stops }: FailureView, now: number, goTo: (stop: number) => void) {
  const items = events.map(({ tick, category, text }) => {
    const onClick = () => goTo(stops.findIndex((stop) => stop.tick === tick));
    return element(
      'li',
      tick === now ? `${category} now` : tick > now ? `${category} later` : category,
      element('button', { type: 'button', onClick }, `tick ${tick}`),
      element('code', '', text),
    );
  });
  return element(
    'ol',
    { class: 'events', tabindex: 0, 'aria-label': 'Commands and events' },
    items.length > 0 ? items : element('li', '', 'No command is needed.'),
  );
}

/** One failure's timeline, with the state and the map at the slider's tick. */
export function Viewer({ view }: { view: FailureView }) {
  const [at, goTo] = useState(() => firstStop(view));
  const [picked, pick] = useState<string | null>(null);
  const { tick, moment } = view.stops[at];
  const hasState = view.stops.some((stop) => stop.moment);
  const hasMap = view.stops.some(
    ({ moment }) => moment && moment.entities.length + moment.entitiesCut > 0,
  );
  const state = element(
    'div',
    '',
    element(
      'h3',
      { class: 'now', 'aria-live': 'polite' },
      `Tick ${tick}`,
      moment && badges(view, moment),
    ),
    h(StateTable, { view, moment, picked }),
  );
  return [
    h(Timeline, { view, at, goTo }),
    element(
      'div',
      hasState ? 'panes' : '',
      hasState && state,
      element(
        'div',
        '',
        hasMap && [element('h3', '', 'Map'), h(EntityMap, { view, moment, pick })],
        element('h3', '', 'Commands and events'),
        eventList(view, tick, goTo),
      ),
    ),
  ];
}

interface TimelineProps {
  view: FailureView;
  at: number;
  goTo(stop: number): void;
}

const TICK_LABELS_MAX = 24;
const NARROW_TICK_LABELS_MAX = 7;

/** A flag's label takes the wider side of its pole, and wraps there, so that it stays on a narrow page. */
function flagOf(
  { view: { stops }, goTo }: TimelineProps,
  { stop, label }: FailureView['flags'][number],
  index: number,
) {
  const share = (stop + 0.5) / stops.length;
  const isLate = share > 0.5;
  const style = isLate
    ? { marginRight: `${(1 - share) * 100}%` }
    : { marginLeft: `${share * 100}%` };
  const classes = `flag ${index === 0 ? 'failure-flag' : ''} ${isLate ? 'late' : ''}`;
  const attributes = { type: 'button', class: classes, style, onClick: () => goTo(stop) };
  return element('button', attributes, `${label}: tick ${stops[stop].tick}`);
}

function timelineLegend({ stops, events }: FailureView) {
  const hasState = stops.some(({ moment }) => moment);
  return legend([
    events.length > 0 && ['dot commands', 'an event, with a count if there are several'],
    hasState && ['band', 'the peers are equal'],
    hasState && ['band differs', 'they differ'],
    ['cell now', 'the tick shown below'],
    stops.some((_, index) => followsGap(stops, index)) && ['cell gap', 'ticks left out'],
  ]);
}

const followsGap = (stops: Stop[], index: number) =>
  index > 0 && stops[index].tick > stops[index - 1].tick + 1;

/** A column for each stop, so that a quiet stretch of thousands of ticks takes no room. */
function Timeline(props: TimelineProps) {
  const { view, at, goTo } = props;
  const { stops, events, rows, flags } = view;
  const strip = (name: string, content: (stop: Stop, index: number) => ComponentChildren) => {
    const cells = stops.map((stop, index) => {
      const classes = `cell ${index === at ? 'now' : ''} ${followsGap(stops, index) ? 'gap' : ''}`;
      return element('span', { class: classes, onClick: () => goTo(index) }, content(stop, index));
    });
    return [element('span', 'strip-name', name), element('div', 'strip', cells)];
  };
  const eventStrip = (name: TimelineEvent['category']) => {
    const own = events.filter((event) => event.category === name);
    const dot = ({ tick }: Stop, index: number) => {
      const texts = own.filter((event) => event.tick === tick).map(({ text }) => plainText(text));
      if (texts.length === 0 || stops[index - 1]?.tick === tick) return null;
      const attributes = { class: `dot ${name}`, title: texts.join('\n') };
      return element('span', attributes, texts.length > 1 && texts.length);
    };
    return own.length > 0 && strip(name, dot);
  };
  const band = (name: string, differs: (moment: Moment) => unknown) =>
    strip(
      name,
      ({ moment }) => moment && element('span', differs(moment) ? 'band differs' : 'band'),
    );
  const labelEvery = Math.ceil(stops.length / TICK_LABELS_MAX);
  const narrowEvery = Math.ceil(stops.length / labelEvery / NARROW_TICK_LABELS_MAX);
  const slider = {
    type: 'range',
    min: 0,
    max: stops.length - 1,
    value: at,
    // A browser would otherwise put the slider back after Back, and tell the script nothing.
    autocomplete: 'off',
    'aria-label': 'Tick',
    'aria-valuetext': `tick ${stops[at].tick}`,
    onInput: ({ target }: Event) => goTo((target as HTMLInputElement).valueAsNumber),
  };
  return element(
    'div',
    { class: 'timeline', style: `--stops: ${stops.length}` },
    element(
      'div',
      'flags',
      flags.map((flag, index) => flagOf(props, flag, index)),
    ),
    CATEGORIES.map(eventStrip),
    stops.some(({ moment }) => moment) && band('state', ({ root }) => rows[root].differs),
    stops.some(({ moment }) => moment?.hashes) && band('hash', ({ hashDiffers }) => hashDiffers),
    strip(
      'tick',
      ({ tick }, index) =>
        index % labelEvery === 0 &&
        element('small', index % (labelEvery * narrowEvery) === 0 ? '' : 'wide-only', tick),
    ),
    element('input', slider),
    timelineLegend(view),
  );
}
