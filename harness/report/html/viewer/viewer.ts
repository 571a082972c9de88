import { h } from 'preact';
import { useState } from 'preact/hooks';
import { button, element } from '../element.js';
import { EntityMap } from './entity-map.js';
import type { FailureView, Moment } from './failure-view.js';
import { StateTable } from './state-table.js';
import { Timeline } from './timeline.js';

function badges({ rows }: FailureView, { root, hashes, hashDiffers }: Moment) {
  const badge = (differs: boolean, bad: string, good: string) =>
    element('span', differs ? 'badge failed' : 'badge passed', differs ? bad : good);
  return [
    badge(rows[root].differs === true, 'state differs', 'state equal'),
    hashes && badge(hashDiffers, 'hashes differ', 'hashes equal'),
  ];
}

function eventList({ events }: FailureView, now: number, goTo: (stop: number) => void) {
  const items = events.map(({ tick, category, text, stop }) =>
    element(
      'li',
      tick === now ? `${category} now` : tick > now ? `${category} later` : category,
      button({}, () => goTo(stop), `tick ${tick}`),
      element('code', '', text),
    ),
  );
  return element(
    'ol',
    { class: 'events', tabindex: 0, 'aria-label': 'Commands and events' },
    items.length > 0 ? items : element('li', '', 'No command is needed.'),
  );
}

function nearestStates({ stops }: FailureView, at: number, goTo: (stop: number) => void) {
  const link = (stop: number, words: string) =>
    stop >= 0 && button({ class: 'boxed' }, () => goTo(stop), `${words}: tick ${stops[stop].tick}`);
  const last = stops.findLastIndex(({ moment }, index) => moment && index < at);
  const next = stops.findIndex(({ moment }, index) => moment && index > at);
  return element('p', '', link(last, 'Last state before'), link(next, 'Next state'));
}

/** One failure's timeline, with the state and the map at the slider's tick. */
export function Viewer({ view }: { view: FailureView }) {
  const [at, goTo] = useState(view.start);
  // A new object for each click, so that a second click on an entity opens it again.
  const [picked, setPicked] = useState<{ path: string }>();
  const pick = (path: string) => setPicked({ path });
  const { tick, moment, label, note } = view.stops[at];
  const [failed] = view.flags;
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
      label ? `Tick ${tick}, ${label}` : `Tick ${tick}`,
      moment && badges(view, moment),
      at === failed.stop &&
        !(moment && view.rows[moment.root].differs) &&
        element('span', 'badge failed', failed.label),
    ),
    note && element('p', 'note', note),
    !moment && nearestStates(view, at, goTo),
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
