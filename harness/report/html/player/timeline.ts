import type { ComponentChildren } from 'preact';
import { plainText } from '../../../plumbing/text.js';
import { element } from '../element.js';
import { type Frame, LANES, type Reel, type Stop, type TimelineEvent } from '../reel.js';

interface Props {
  reel: Reel;
  at: number;
  goTo(stop: number): void;
}

const TICK_LABELS_MAX = 24;

function flagOf({ stops }: Reel, { stop, label }: Reel['flags'][number], index: number) {
  const share = (stop + 0.5) / stops.length;
  const isLate = share > 0.7;
  const style = isLate ? { right: `${(1 - share) * 100}%` } : { left: `${share * 100}%` };
  return element(
    'span',
    { class: `flag flag-${index} ${isLate ? 'late' : ''}`, style },
    `${label}: tick ${stops[stop].tick}`,
  );
}

/** A column for each stop, so that a quiet stretch of thousands of ticks takes no room. */
export function Timeline({ reel, at, goTo }: Props) {
  const { stops, events, rows, flags } = reel;
  const lane = (name: string, content: (stop: Stop, index: number) => ComponentChildren) => {
    const cells = stops.map((stop, index) => {
      const followsGap = index > 0 && stop.tick > stops[index - 1].tick + 1;
      const classes = `cell ${index === at ? 'now' : ''} ${followsGap ? 'gap' : ''}`;
      return element('span', { class: classes, onClick: () => goTo(index) }, content(stop, index));
    });
    return [element('span', 'lane-name', name), element('div', 'lane', cells)];
  };
  const eventLane = (name: TimelineEvent['lane']) => {
    const own = events.filter((event) => event.lane === name);
    const dot = ({ tick }: Stop, index: number) => {
      const texts = own.filter((event) => event.tick === tick).map(({ text }) => plainText(text));
      if (texts.length === 0 || stops[index - 1]?.tick === tick) return null;
      const attributes = { class: `dot ${name}`, title: texts.join('\n') };
      return element('span', attributes, texts.length > 1 && texts.length);
    };
    return own.length > 0 && lane(name, dot);
  };
  const band = (name: string, differs: (frame: Frame) => unknown) =>
    lane(name, ({ frame }) => frame && element('span', differs(frame) ? 'band differs' : 'band'));
  const labelEvery = Math.ceil(stops.length / TICK_LABELS_MAX);
  const slider = {
    type: 'range',
    min: 0,
    max: stops.length - 1,
    value: at,
    'aria-label': 'Tick',
    'aria-valuetext': `tick ${stops[at].tick}`,
    onInput: ({ target }: Event) => goTo((target as HTMLInputElement).valueAsNumber),
  };
  return element(
    'div',
    { class: 'timeline', style: `--stops: ${stops.length}; --flags: ${flags.length}` },
    element(
      'div',
      'flags',
      flags.map((flag, index) => flagOf(reel, flag, index)),
    ),
    LANES.map(eventLane),
    stops.some(({ frame }) => frame) && band('state', ({ root }) => rows[root].differs),
    stops.some(({ frame }) => frame?.hashes) && band('hash', ({ hashDiffers }) => hashDiffers),
    lane('tick', ({ tick }, index) => index % labelEvery === 0 && element('small', '', tick)),
    element('input', slider),
  );
}
