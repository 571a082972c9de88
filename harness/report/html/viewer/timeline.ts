import type { ComponentChildren } from 'preact';
import { plainText } from '../../../plumbing/text.js';
import { button, element, legend } from '../element.js';
import {
  CATEGORIES,
  type FailureView,
  type Moment,
  type Stop,
  type TimelineEvent,
} from './failure-view.js';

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
  return button({ class: classes, style }, () => goTo(stop), `${label}: tick ${stops[stop].tick}`);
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
export function Timeline(props: TimelineProps) {
  const { view, at, goTo } = props;
  const { stops, events, rows, flags } = view;
  const strip = (name: string, content: (stop: Stop, index: number) => ComponentChildren) => {
    const cells = stops.map((stop, index) => {
      const classes = `cell ${index === at ? 'now' : ''} ${followsGap(stops, index) ? 'gap' : ''}`;
      return element('span', classes, content(stop, index));
    });
    // A cell may be too narrow for a finger, so the strip takes the touch, as the slider's track does.
    const onClick = ({ clientX, currentTarget }: MouseEvent) => {
      const { left, width } = (currentTarget as Element).getBoundingClientRect();
      const stop = Math.floor(((clientX - left) / width) * stops.length);
      goTo(Math.max(0, Math.min(stop, stops.length - 1)));
    };
    return [
      element('span', 'strip-name', name),
      element('div', { class: 'strip', onClick }, cells),
    ];
  };
  const eventStrip = (name: TimelineEvent['category']) => {
    const own = events.filter((event) => event.category === name);
    const dot = ({ tick }: Stop, index: number) => {
      // An event stands on its own tick, on the stop that it leads to if that tick has several.
      const isHere = (event: TimelineEvent) =>
        event.tick === tick &&
        (stops[event.stop].tick === tick ? event.stop === index : stops[index + 1]?.tick !== tick);
      const texts = own.filter(isHere).map(({ text }) => plainText(text));
      if (texts.length === 0) return null;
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
  const step = (by: number, name: string, sign: string) =>
    button({ class: 'boxed', 'aria-label': name }, () => stops[at + by] && goTo(at + by), sign);
  const slider = {
    type: 'range',
    min: 0,
    max: stops.length - 1,
    value: at,
    // A browser would otherwise put the slider back after Back, and tell the script nothing.
    autocomplete: 'off',
    'aria-label': 'Tick',
    'aria-valuetext': `tick ${stops[at].tick} ${stops[at].label ?? ''}`.trim(),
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
    element('div', 'steps', step(-1, 'Step back', '‹'), step(1, 'Step forward', '›')),
    element('input', slider),
    timelineLegend(view),
  );
}
