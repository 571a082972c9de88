import { type ComponentChildren, h } from 'preact';
import { caseFileName, caseText } from '../../corpus/save-case.js';
import type { CapturedStates } from '../../diagnose/capture-states.js';
import { grouped } from '../../plumbing/text.js';
import type { ReportedFailure } from '../../run/report-schema.js';
import { explanationOf, failureHeadline, replayLine } from '../describe-failure.js';
import { clipped, contrasted, element } from './element.js';
import { lanesFigure } from './lanes.js';
import { differenceCount, viewOf } from './view-of.js';
import { Viewer } from './viewer/viewer.js';

type Fact = [label: string, lines: ComponentChildren[]];
type Value = ReportedFailure['values'][number];

const MESSAGE_LINES_MAX = 40;
/** About four lines of a column. What is folded may be long, but must not swell the page. */
const [UNFOLDED_LENGTH_MAX, FOLDED_LENGTH_MAX] = [300, 20_000];
/** The left column says what went wrong. From one of these labels on, the right one says why. */
const FIRST_CAUSES = ['differences', 'needs'];
const PROSE = new Set(['stored case', 'message', 'needs', 'hash', 'remedy']);

/** The terminal's explanation, with the values contrasted. The viewer has the commands. */
function factsOf(failure: ReportedFailure, captured: CapturedStates | undefined): Fact[] {
  return explanationOf(failure).map(({ label, lines, value }): Fact => {
    if (value)
      return [
        label,
        [
          valueLine(
            value,
            failure.values.find((one) => one !== value),
          ),
        ],
      ];
    const shown = lines.slice(0, MESSAGE_LINES_MAX).map((text) => textLine(label, text));
    if (label === 'also') return [label, [[shown, unnamedPaths(failure, captured)]]];
    return [label, lines.length > shown.length ? [...shown, 'Further lines are left out.'] : shown];
  });
}

/** A long line is folded after a whole item, and opens to all of it. */
function textLine(name: string, text: string) {
  const styled = (part: string) =>
    PROSE.has(name) ? part : element('code', name === 'path' ? 'path' : '', part);
  if (text.length <= UNFOLDED_LENGTH_MAX) return styled(text);
  const start = text.slice(0, UNFOLDED_LENGTH_MAX / 2).replace(/(?<=.,) [^,]*$/, '');
  const summary = element('summary', '', element('span', '', styled(`${start} …`)), ' all of it');
  return element('details', '', summary, styled(clipped(text, FOLDED_LENGTH_MAX)));
}

/** A report names only the first few paths that differ. */
function unnamedPaths(failure: ReportedFailure, captured: CapturedStates | undefined) {
  const count = differenceCount(failure, captured);
  if (count === undefined) return ' and perhaps more';
  const unnamed = count - 1 - failure.otherPaths.length;
  return unnamed > 0 && ` and ${grouped(unnamed)} more`;
}

function valueLine({ text, bits }: Value, other: Omit<Value, 'side'> = { text, bits }) {
  return [
    element('code', '', contrasted(text, other.text)),
    bits && element('code', 'bits', contrasted(bits, other.bits ?? bits)),
  ];
}

/** The page carries the case, since the case file may be on another machine, or nowhere. */
function replayFacts({ caseData, case: path }: ReportedFailure): Fact[] {
  const name = caseFileName(caseData);
  const href = `data:application/json;base64,${Buffer.from(caseText(caseData)).toString('base64')}`;
  const command = (file: string) => [
    element('code', 'replay', replayLine(file)),
    element(
      'button',
      { type: 'button', class: 'copy', hidden: true, 'aria-live': 'polite' },
      'Copy',
    ),
  ];
  const download = [
    element('a', { href, download: name }, 'Download the case'),
    ' into the folder where lockcheck ran, and run:',
  ];
  if (path === null) return [['replay', [download, command(name)]]];
  return [
    ['replay', [command(path)]],
    ['elsewhere', [download, command(name)]],
  ];
}

function factList(facts: Fact[]) {
  const entries = facts.map(([label, lines]) => [
    element('dt', '', label),
    lines.map((line) => element('dd', '', line)),
  ]);
  return element('dl', '', entries);
}

/** A failure's explanation and its viewer. The script takes the viewer over from the data after it. */
export function failureSection(failure: ReportedFailure, captured: CapturedStates | undefined) {
  const shown = captured && viewOf(failure, captured);
  const notes = shown?.notes ?? ['This report has many failures. Replay this one with --html.'];
  // No `<` may be left in the data: a browser would end the script at `</script>`, even in a string.
  const data = shown && { __html: JSON.stringify(shown.view).replaceAll('<', '\\u003c') };
  const facts = factsOf(failure, captured).filter(([label]) => !shown || label !== 'commands');
  const split = facts.findIndex(([label]) => FIRST_CAUSES.includes(label));
  return element(
    'section',
    'failure',
    element('h2', '', clipped(failureHeadline(failure))),
    element(
      'div',
      'facts',
      factList(facts.slice(0, split)),
      factList([...facts.slice(split), ...replayFacts(failure)]),
    ),
    captured?.lanes && lanesFigure(failure, captured.lanes),
    shown && element('div', 'viewer', h(Viewer, { view: shown.view })),
    data && h('script', { type: 'application/json', dangerouslySetInnerHTML: data }),
    notes.map((note) => element('p', 'note', note)),
  );
}
