import { type ComponentChildren, h } from 'preact';

import type { CapturedStates } from '../../diagnose/capture-states.js';
import { remediesOf } from '../../differences/table.js';
import type { ReportedFailure } from '../../run/report-schema.js';
import { failureHeadline, replayLine, settingsOf } from '../describe-failure.js';
import { clipped, contrasted, element } from './element.js';
import { viewOf } from './view-of.js';
import { Viewer } from './viewer/viewer.js';

type Fact = [label: string, lines: ComponentChildren[]];

const MESSAGE_LENGTH_MAX = 4000;

const code = (text: string) => element('code', '', clipped(text));
const place = ({ file, line, column }: NonNullable<ReportedFailure['thrownAt']>) =>
  code(`${file}:${line}:${column}`);

function valueFacts({ values }: ReportedFailure): Fact[] {
  return values.map(({ side, text, bits }, index) => {
    const other = values.at(1 - index) ?? { text, bits };
    const shown = [
      element('code', '', contrasted(text, other.text)),
      bits && element('code', 'bits', contrasted(bits, other.bits ?? bits)),
    ];
    return [side, [shown]];
  });
}

/** What went wrong. */
function symptomFacts(failure: ReportedFailure): Fact[] {
  const { unmet, message, path, system, hashNoticedTick: noticed } = failure;
  const hash = noticed === null ? 'never noticed' : `noticed on tick ${noticed}`;
  return [
    ['stored case', unmet ? [unmet] : []],
    ['message', message ? clipped(message, MESSAGE_LENGTH_MAX).split('\n') : []],
    ['path', path === null ? [] : [element('strong', '', code(path))]],
    ...valueFacts(failure),
    ['system', [code(system)]],
    ['hash', noticed === undefined ? [] : [hash]],
  ];
}

/** Why, and what to do next. */
function causeFacts({
  differences,
  ownDifferences,
  callSites,
  thrownAt,
  caseData,
  case: path,
}: ReportedFailure): Fact[] {
  const remedies = differences.map((name) => [
    element('strong', '', name),
    `: ${ownDifferences?.[name] ?? remediesOf(name).join(' ')}`,
  ]);
  return [
    ['differences', remedies.length > 0 ? remedies : ['none needed']],
    ['call site', callSites.map((site) => [place(site), ` (${site.builtIn})`])],
    ['thrown at', thrownAt ? [place(thrownAt)] : []],
    ['settings', [clipped(settingsOf(caseData))]],
    ['replay', [path ? element('code', 'replay', replayLine(path)) : 'No case file was written.']],
  ];
}

function factList(facts: Fact[]) {
  const entries = facts
    .filter(([, lines]) => lines.length > 0)
    .map(([label, lines]) => [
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
  return element(
    'section',
    'failure',
    element('h2', '', clipped(failureHeadline(failure))),
    element('div', 'facts', factList(symptomFacts(failure)), factList(causeFacts(failure))),
    shown && element('div', 'viewer', h(Viewer, { view: shown.view })),
    data && h('script', { type: 'application/json', dangerouslySetInnerHTML: data }),
    notes.map((note) => element('p', 'note', note)),
  );
}
