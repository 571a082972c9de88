import { h } from 'preact';
import { useState } from 'preact/hooks';
import { element } from '../element.js';
import type { Frame, Reel } from '../reel.js';
import { EntityMap } from './entity-map.js';
import { StateTable } from './state-table.js';
import { Timeline } from './timeline.js';

/** A crash has no state of its own, so the slider starts on the last state before it. */
function firstStop({ stops, flags: [{ stop: failed }] }: Reel): number {
  const withState = stops.findLastIndex(({ frame }, index) => frame && index <= failed);
  return withState >= 0 ? withState : failed;
}

function badges({ rows }: Reel, { root, hashes, hashDiffers }: Frame) {
  const badge = (differs: boolean, bad: string, good: string) =>
    element('span', differs ? 'badge failed' : 'badge passed', differs ? bad : good);
  return [
    badge(rows[root].differs === true, 'state differs', 'state equal'),
    hashes && badge(hashDiffers, 'hashes differ', 'hashes equal'),
  ];
}

function eventList({ events, stops }: Reel, now: number, goTo: (stop: number) => void) {
  const items = events.map(({ tick, lane, text }) => {
    const onClick = () => goTo(stops.findIndex((stop) => stop.tick === tick));
    return element(
      'li',
      tick === now ? `${lane} now` : tick > now ? `${lane} later` : lane,
      element('button', { type: 'button', onClick }, `tick ${tick}`),
      element('code', '', text),
    );
  });
  return element(
    'ol',
    'events',
    items.length > 0 ? items : element('li', '', 'No command is needed.'),
  );
}

/** One failure's timeline, with the state and the map at the slider's tick. */
export function Player({ reel }: { reel: Reel }) {
  const [at, goTo] = useState(() => firstStop(reel));
  const [picked, pick] = useState<string | null>(null);
  const { tick, frame } = reel.stops[at];
  const hasState = reel.stops.some((stop) => stop.frame);
  const hasMap = reel.stops.some(({ frame }) => frame && frame.marks.length + frame.marksCut > 0);
  const state = element(
    'div',
    '',
    element('h3', 'now', `Tick ${tick}`, frame && badges(reel, frame)),
    h(StateTable, { reel, frame, picked }),
  );
  return [
    h(Timeline, { reel, at, goTo }),
    element(
      'div',
      hasState ? 'panes' : '',
      hasState && state,
      element(
        'div',
        '',
        hasMap && [element('h3', '', 'Map'), h(EntityMap, { reel, frame, pick })],
        element('h3', '', 'Commands and events'),
        eventList(reel, tick, goTo),
      ),
    ),
  ];
}
