// What a run says of itself: that it proves nothing, that it was narrowed, and how far it looked.
import { chmodSync, readFileSync, renameSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { describeReport } from '../harness/report/describe-report.js';
import { annotations, stepSummary } from '../harness/report/github.js';
import { htmlReport } from '../harness/report/html/html-report.js';
import { junitXml } from '../harness/report/junit.js';
import { mergeReports } from '../harness/run/merge-reports.js';
import { check } from './library.js';
import { Project } from './testing/project.js';

const QUICK = {
  seed: 1,
  runs: 6,
  explore: 0,
  workers: 1,
  corpus: false,
  property: 'hash-equality',
  differences: ['random'],
};

function writeTill(
  project,
  { pay = 'till.cash += args.coins;', state = 'till', members = '' } = {},
) {
  return project.write(
    'till.js',
    `import * as fc from 'fast-check';
function audit(till) {
  const short = till.cash - till.receipts;
  return short;
}
export default {
  name: 'till', ticks: 20, commands: { pay: fc.record({ coins: fc.integer({ min: 1, max: 9 }) }) },
  create: (peer) => {
    const till = { cash: 0, hour: 0 };
    return {
      apply({ type, args }) { if (type === 'pay') { ${pay} } },
      step() { till.hour++; if (till.hour < 0) audit(till); },
      state: () => (${state}),
    };
  },
  ${members}
};`,
  );
}

test.each([
  [{ state: '{ cash: 0 }' }, 'its state never changed within a match'],
  [{ pay: '' }, 'no command had an effect'],
])('a run that proves nothing is inconclusive at any budget (%o)', async (changes, reason) => {
  const report = await check(writeTill(new Project(), changes), QUICK);
  expect(report).toMatchObject({
    verdict: 'inconclusive',
    inconclusive: [expect.stringContaining(reason)],
  });
});

test('a subject with no commands is not judged by them', async () => {
  const game = writeTill(new Project(), { state: '{ cash: 0 }', members: 'commands: {}' });
  expect((await check(game, QUICK)).verdict).toBe('pass');
});

test('every output names the narrowing, the idle command, the probe and the code that never ran', async () => {
  const project = new Project();
  const members =
    "probes: ['robbed'], commands: { pay: fc.record({ coins: fc.nat(9) }), whistle: fc.nat(3) }";
  const report = await check(writeTill(project, { members }), {
    ...QUICK,
    coverage: project.path('lcov.info'),
  });
  expect(report.verdict).toBe('pass');
  const { reach } = report.subjects[0];
  expect(reach.lines - reach.linesRun).toBe(3);
  expect(readFileSync(project.path('lcov.info'), 'utf8')).toMatch(
    /^SF:.*till\.js\n[\s\S]*DA:2,0\nDA:3,0\nDA:4,0\n/,
  );
  const whole = [
    describeReport(report),
    stepSummary(report),
    junitXml(report),
    await htmlReport(report, new Map()),
  ];
  for (const output of [...whole, annotations(report, '.').join('\n')]) {
    expect(output).toMatch(
      /narrowed: without snapshot-round-trip.*clock.*less than the default budget/,
    );
    expect(output).toContain('never had an effect: whistle.');
    expect(output).toContain('never reached: robbed.');
  }
  for (const output of whole)
    expect(output).toMatch(/never run: audit \(.*till\.js:2\)[\s\S]*whistle 0%/);
});

test('a pass names the calls that it never reached, and no code that ran', async () => {
  const pay = 'till.cash += args.coins > 9 ? Math.random() : Math.floor(Math.exp(0));';
  const members = `legalCommands() {
    const offer = () => [{ type: 'pay', args: { coins: 1 } }];
    return offer();
  }`;
  const report = await check(writeTill(new Project(), { pay, members }), QUICK);
  const { unreachedSites, neverRan } = report.subjects[0].reach;
  expect(unreachedSites).toMatchObject([
    { line: 11, builtIn: 'Math.random', difference: 'random' },
  ]);
  expect(describeReport(report)).toMatch(/never reached: \S.*till\.js:11 \(Math\.random\)\n/);
  expect(neverRan.map(({ name }) => name)).toEqual(['audit']);
});

test('an earlier match is traced to its variable', async () => {
  const game = writeTill(new Project(), {
    pay: 'till.cash += audit.calls = (audit.calls ?? 0) + 1;',
  });
  const report = await check(game, { ...QUICK, differences: ['history'] });
  expect(describeReport(report)).toMatch(/variable +.*till\.js:11 \(audit\.calls\)\n/);
});

test('shards are judged once merged, and do not pass if one could not play', async () => {
  const project = new Project();
  const merged = async (changes, between = () => {}) => {
    const game = writeTill(project, changes);
    const shard = async (index) => ({
      path: '',
      report: await check(game, { ...QUICK, explore: 20, shard: `${index}/2` }),
    });
    const first = await shard(1);
    between();
    expect(first.report.verdict).toBe('pass');
    return mergeReports([first, await shard(2)]);
  };
  const idle = await merged({ pay: '' });
  expect(idle.inconclusive).toEqual([expect.stringContaining('no command had an effect')]);
  expect(idle.subjects[0].reach.lines - idle.subjects[0].reach.linesRun).toBe(3);
  const tool = project.write('tool.cmd', '');
  chmodSync(tool, 0o755);
  const lacking = await merged({ members: `requires: [${JSON.stringify(tool)}]` }, () =>
    renameSync(tool, `${tool}.gone`),
  );
  expect(lacking.inconclusive).toEqual([expect.stringContaining('tool.cmd on the PATH')]);
});

test('a known bug is passed over, and another on the same field or line of play is not', async () => {
  const project = new Project();
  const options = { ...QUICK, runs: 12, corpus: project.path('corpus') };
  const known = 'if (args.coins < 5) till.cash += Math.random();\nelse till.cash++;\n';
  const [{ case: path }] = (await check(writeTill(project, { pay: known }), options)).failures;
  project.write(
    path.slice(project.folder.length),
    readFileSync(path, 'utf8').replace('"pass"', '"fail"'),
  );
  const again = await check(writeTill(project, { pay: known }), { ...options, seed: 2 });
  expect(again.verdict).toBe('pass');
  expect(again.subjects[0].knownFailures).toBeGreaterThan(0);

  const second = `${known}if (args.coins === 9) till.cash -= Math.random();`;
  expect((await check(writeTill(project, { pay: second }), options)).failures).toMatchObject([
    { path: 'cash', callSites: [{ line: 13 }], caseData: { commands: [{ args: { coins: 9 } }] } },
  ]);
});

test('cases are played after their subject is renamed, and a corpus that is not there is named', async () => {
  const project = new Project();
  const stored = {
    format: 1,
    subject: '../../till.js',
    property: 'hash-equality',
    expect: 'pass',
    differences: ['random'],
    seed: 1,
    ticks: 1,
  };
  const commands = [{ tick: 1, type: 'pay', args: { coins: 1 } }];
  project.write('corpus/old-name/case.json', JSON.stringify({ ...stored, commands }));
  project.write(
    'corpus/lost/case.json',
    JSON.stringify({ ...stored, subject: './gone.js', commands }),
  );
  const game = writeTill(project, { pay: 'till.cash += Math.random();' });
  const run = (corpus) =>
    check(game, { ...QUICK, runs: 1, differences: 'none', corpus: project.path(corpus) });
  const { failures, subjects } = await run('corpus');
  expect(failures).toMatchObject([{ case: project.path('corpus/old-name/case.json') }]);
  expect(subjects[0].warnings.join()).toMatch(/lost were not played.*old-name name this subject/);
  expect((await run('corpse')).subjects[0].warnings).toEqual([
    expect.stringContaining('corpse does not exist'),
  ]);
});

test('a peer in an endless loop ends when the command is killed', async () => {
  const project = new Project();
  const pay =
    "process.getBuiltinModule('node:fs').writeFileSync('pid', String(process.pid)); for (;;);";
  writeTill(project, { pay });
  const { child } = project.start('run till.js --seed 1 --workers 1 --timeout 100s');
  const pid = await vi.waitFor(() => project.readJson('pid'), { timeout: 120_000 });
  child.kill('SIGKILL');
  // Where nothing collects an orphan, it stays as a zombie.
  const state = () => {
    process.kill(pid, 0);
    if (/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))) throw new Error('ESRCH');
  };
  await vi.waitFor(() => expect(state).toThrow('ESRCH'), 20_000);
});
