const PAGE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f4f5f7, #14171c); --card: light-dark(#fff, #1d2128);
  --ink: light-dark(#1c222b, #e3e7ed); --faint: light-dark(#5f6b7a, #9aa5b4);
  --rule: light-dark(#dde1e7, #353c47); --wash: light-dark(#eef1f6, #2a303a);
  --bad: light-dark(#c21f32, #ff8590); --bad-wash: light-dark(#fdecee, #43222a);
  --bad-mark: light-dark(#f9c2c8, #7d2b38);
  --good: light-dark(#17703c, #6fd195); --good-wash: light-dark(#d9f0e1, #1d3a2a);
  --warn: light-dark(#855700, #ecc05c); --warn-wash: light-dark(#fdf3d7, #3b3119);
  --side-0: light-dark(#1f62d0, #76a9fa); --side-1: light-dark(#c96a00, #f5a94f);
  --touch: 24px;
  --mono: 12.5px/1.5 ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
* { box-sizing: border-box }
body { max-width: 1280px; margin: 0 auto; padding: 12px 16px; background: var(--page);
  color: var(--ink); font: 14px/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 16px }
header p { margin: 0; color: var(--faint) }
h1 { margin: 0; font-size: 20px }
h1 .badge { font-size: 15px; text-transform: uppercase }
h2 { margin: 0 0 10px; font-size: 17px }
h3 { margin: 12px 0 6px; font-size: 14px }
h3.now { display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 8px }
section { margin: 12px 0; padding: 14px 18px; background: var(--card);
  border: 1px solid var(--rule); border-radius: 8px }
code { font: var(--mono); white-space: pre-wrap }
mark { background: var(--bad-mark); color: inherit; font-weight: bold; border-radius: 2px }
button { padding: 0; border: 0; background: none; color: inherit; font: inherit;
  text-align: left; cursor: pointer }
:is(button, a, input, summary) { min-width: var(--touch); min-height: var(--touch) }
:focus-visible { outline: 2px solid var(--side-0); outline-offset: 1px }
a { display: inline-block; color: var(--side-0) }
table { width: 100%; border-collapse: collapse }
th { text-align: left }
.badge { padding: 1px 8px; border-radius: 10px; font-size: 12px; font-weight: 600; white-space: nowrap }
.passed { background: var(--good-wash); color: var(--good) }
.failed { background: var(--bad-wash); color: var(--bad) }
.skipped, .stopped { background: var(--warn-wash); color: var(--warn) }
.note { margin: 8px 0; padding: 5px 10px; background: var(--warn-wash); border-radius: 4px }
.quiet, .meaning { color: var(--faint) }
.meaning { margin: 4px 0 0; font-size: 12px }
.table { margin-bottom: 16px }
.listing { max-height: 500px; overflow: auto }
.listing :is(th, td) { padding: 3px 12px 3px 0; border-bottom: 1px solid var(--rule) }
.listing th { color: var(--faint); font-size: 12px; white-space: nowrap }
.number, .coverage :is(th, td):last-child { text-align: right; font-variant-numeric: tabular-nums }
.coverage { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(300px, 100%), 1fr)); gap: 0 32px }
`;

const EXPLANATION = `
.failure { border-top: 3px solid var(--bad) }
.facts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)); gap: 2px 24px }
dl { display: grid; grid-template-columns: fit-content(30%) minmax(0, 1fr); align-content: start;
  align-items: baseline; gap: 2px 14px; margin: 0 }
dt { color: var(--faint) }
dd { grid-column: 2; margin: 0; white-space: pre-wrap }
code.path { font-weight: bold }
.bits { color: var(--faint) }
code.bits { margin-left: 12px }
.replay { padding: 1px 4px; background: var(--wash); border-radius: 4px; user-select: all }
.copy, .boxed { padding: 0 8px; border: 1px solid var(--faint); border-radius: 4px; font-size: 12px }
.copy, .boxed + .boxed { margin-left: 8px }
summary { color: var(--side-0); cursor: pointer }
summary span { color: var(--ink) }
details[open] summary span { display: none }
`;

const TIMELINE = `
.timeline { display: grid; grid-template-columns: 80px minmax(0, 1fr); margin-top: 12px;
  padding-top: 8px; border-top: 1px solid var(--rule); font-size: 12px }
.flags { grid-column: 2; display: flex; flex-direction: column-reverse }
.flag { padding: 0 5px; border: solid; border-width: 0 0 0 2px; color: var(--warn); font-weight: 600 }
.flag.late { border-width: 0 2px 0 0; text-align: right }
.failure-flag { color: var(--bad) }
.strip-name { color: var(--faint); line-height: var(--touch) }
.strip { display: flex; height: var(--touch); cursor: pointer }
.steps { white-space: nowrap }
.steps button { text-align: center }
.cell { display: flex; flex: 1; min-width: 0; align-items: center; justify-content: center }
.cell small { color: var(--faint); font-size: 11px; white-space: nowrap }
.cell.now { background: var(--wash) }
.cell.gap { border-left: 2px dotted var(--faint) }
.dot { flex: none; min-width: 13px; height: 13px; border-radius: 7px; background: var(--category);
  color: var(--card); font: bold 10px/13px sans-serif; text-align: center }
.commands { --category: var(--faint) }
.faults { --category: var(--bad) }
.detections { --category: var(--warn) }
.snapshots, .restores, .repairs, .calls { --category: light-dark(#7a45c9, #bb9af7) }
.band { width: calc(100% - 1px); height: 4px; background: var(--good) }
.band.differs { height: 12px; background: var(--bad) }
.timeline input { grid-column: 2; margin: 0 calc(50% / var(--stops) - 8px); accent-color: var(--side-0) }
.legend { grid-column: 1 / -1; display: flex; flex-wrap: wrap; gap: 0 16px; margin: 4px 0 0; padding: 0;
  color: var(--faint); font-size: 12px; list-style: none }
.legend li { display: flex; align-items: center; gap: 5px }
.legend span { flex: none }
.legend :is(.band, .cell) { width: 16px }
.legend .cell { height: 14px }
.legend .cell.now { outline: 1px solid var(--rule) }
.legend .cell.gap { width: 2px }
.legend .side::before { margin: 0 }
.differing-entity { width: 16px; height: 2px; background: var(--bad) }
.events { margin: 0; padding: 0; max-height: 320px; overflow: auto; list-style: none }
.events li { display: flex; align-items: baseline; gap: 10px; padding: 1px 6px; border-left: 3px solid var(--category) }
.events button { flex: none; min-width: 48px; color: var(--side-0); font-size: 12px }
.events .now { background: var(--wash) }
.events .later { color: var(--faint) }
`;

const STATE_AND_MAP = `
.panes { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 1fr); gap: 0 24px }
@media (max-width: 800px) { .panes { grid-template-columns: minmax(0, 1fr) } }
.state { max-height: 75vh; overflow: auto; border: 1px solid var(--rule); border-radius: 6px }
.state table { table-layout: fixed; font: var(--mono); line-height: var(--touch) }
.state :is(th, td) { padding: 0 8px; vertical-align: top; font-weight: normal }
.state thead th { position: sticky; top: 0; padding: 3px 8px; background: var(--wash); font-weight: bold }
.state thead th:first-child { width: 38% }
.state tbody th { padding-left: calc(var(--depth) * 12px + 20px) }
.state button::before { content: '▸'; display: inline-block; width: 12px; margin-left: -12px }
.state button[aria-expanded=true]::before { content: '▾' }
.state .summary, .state .folded { color: var(--faint) }
.state .folded { font-style: italic }
.state .differs { background: var(--bad-wash) }
.state :is(.differs, .holds-difference) th { color: var(--bad); font-weight: bold }
.state .absent { background: var(--warn-wash) }
.state :is(.pinned, .picked) th { box-shadow: inset 3px 0 }
.state .summary { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.state .bits { display: inline-block; font: inherit }
.side::before { content: ''; display: inline-block; width: 9px; height: 9px; margin-right: 5px; border-radius: 50% }
.side.side-0::before { background: var(--side-0) }
.side.side-1::before { border: 2px solid var(--side-1); box-sizing: border-box; scale: 1.25 }
.map { margin: 0 }
.map svg { display: block; width: 100%; border: 1px solid var(--rule); border-radius: 6px }
.map figcaption { color: var(--faint); font-size: 12px }
.entity { cursor: pointer; opacity: .55 }
.entity.differs, .entity:focus-visible { opacity: 1 }
.entity .touch { fill: transparent }
.entity .side-0 { fill: var(--side-0) }
.entity .side-1 { fill: transparent; stroke: var(--side-1); stroke-width: 1.5 }
.entity.differs .side-1 { stroke-width: 2.5 }
.entity line { stroke: var(--bad); stroke-width: 1.5 }
.entity text { fill: var(--bad); font: bold 11px sans-serif; stroke: var(--card); stroke-width: 3; paint-order: stroke }
`;

const LANES = `
/* From the right, so that it opens on the failure. */
.lanes .scroller { overflow-x: auto; direction: rtl; width: fit-content; max-width: 100% }
.lanes svg { display: block; direction: ltr; font: 11px system-ui, sans-serif; fill: var(--ink) }
.lanes :is(.tick, .position) { text-anchor: middle }
.lanes .tick { fill: var(--faint) }
.lanes .position { stroke: var(--card); stroke-width: 3px; paint-order: stroke }
.lanes .position.failed { fill: var(--bad); font-weight: bold; font-size: 14px }
.lanes .message { stroke: var(--faint); opacity: 0.35; --sample: var(--faint) }
.lanes .late { stroke: var(--side-1); --sample: var(--side-1) }
.lanes .lost { stroke: var(--bad); stroke-width: 2px; --sample: var(--bad) }
.lanes .command { fill: var(--side-0); --sample: var(--side-0) }
.lanes .outage { fill: var(--warn); --sample: var(--warn-wash) }
.lanes .away { fill: var(--faint); --sample: var(--wash) }
.lanes .moment { --sample: var(--bad-wash) }
.lanes rect { fill: var(--sample) }
.lanes .legend span { width: 12px; height: 12px; border: 1px solid var(--rule); background: var(--sample) }
`;

const PHONE = `
@media (max-width: 600px) {
  body { padding: 8px }
  section { padding: 10px }
  dl { display: block }
  dt { margin-top: 4px; font-size: 12px }
  .timeline { grid-template-columns: 68px minmax(0, 1fr) }
  .wide-only { display: none }
  .state :is(th, td) { padding: 0 4px }
  .state tbody th { padding-left: calc(var(--depth) * 5px + 16px) }
  .listing td { min-width: 4em }
}
`;

/** In a module, since the compiler copies no other kind of file into the package. */
export const STYLES = [PAGE, EXPLANATION, TIMELINE, STATE_AND_MAP, LANES, PHONE].join('');
