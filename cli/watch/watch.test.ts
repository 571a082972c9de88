import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Project } from '../testing/project.js';

const SUBJECT = `import { appendFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { add } from './rules.js';
appendFileSync('pids', process.pid + ' ');
export default {
  name: 'sums',
  differences: ['random'],
  commands: { add: fc.record({ amount: fc.nat(9) }) },
  create() {
    const state = { sum: 0 };
    return { apply: ({ args }) => add(state, args.amount), step() {}, state: () => state };
  },
};`;
const rules = (body: string) => `export function add(state, amount) { ${body} }`;
const SOUND = rules('state.sum += amount + 1;');
const DESYNC = rules('state.sum += Math.random();');
/** Shrinking soon tries a first amount of 0, and is stuck there. */
const STUCK_IN_SHRINKING = rules(`if (amount === 0 && state.sum === 0) {
  require('node:fs').writeFileSync('stuck', ''); for (;;); }
  state.sum += Math.random();`);

/** A process that has ended stays listed until its parent, or init, asks for its status. */
function isRunning(pid: string): boolean {
  try {
    process.kill(Number(pid), 0);
    return (
      process.platform !== 'linux' || !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z')
    );
  } catch {
    return false;
  }
}

test('answers each save, abandons a run cleanly, and ends on Ctrl-C', async () => {
  const project = new Project();
  project.write('subject.ts', SUBJECT);
  project.write('rules.ts', 'export function add(');
  mkdirSync(project.path('temp'));
  vi.stubEnv('TMPDIR', project.path('temp'));
  onTestFinished(() => void vi.unstubAllEnvs());
  const { child, output, ended } = project.start(
    'run subject.ts --watch --seed 1 --runs 3 --explore 0 --workers 1 --timeout 5m --json rules.json',
  );
  const until = (check: () => unknown) => vi.waitFor(check, { timeout: 120_000 });
  const answerTo = async (source?: string) => {
    Object.assign(output, { stdout: '', stderr: '' });
    if (source) project.write('rules.ts', source);
    await until(() => expect(output.stderr).toContain('Watching for changes'));
    return output.stderr + output.stdout;
  };
  const running = () =>
    readFileSync(project.path('pids'), 'utf8').trim().split(' ').filter(isRunning);
  const cases = () => readdirSync(project.path('corpus/sums'));

  expect(await answerTo()).toMatch(/error: Cannot load.*\n.*rules\.ts:1:/);

  project.write('rules.ts', STUCK_IN_SHRINKING);
  await until(() => expect(existsSync(project.path('stuck'))).toBe(true));
  expect(output.stderr).toContain('shrinking');
  const abandoned = running();
  expect(await answerTo(SOUND)).toMatch(/that run is abandoned.*PASS/s);
  await until(() => expect(abandoned.filter(isRunning)).toEqual([]));
  expect(existsSync(project.path('corpus'))).toBe(false);

  expect(await answerTo(DESYNC)).toMatch(/rules\.ts:1:\d+ \(Math\.random\)/);
  const [name] = cases();
  const again = await answerTo(`${DESYNC}\n`);
  expect(again).toContain(`the stored case corpus/sums/${name} does not hold`);
  expect(again).toMatch(/rules\.ts:1:\d+ \(Math\.random\)/);
  expect(cases()).toEqual([name]);

  const mended = await answerTo(SOUND);
  expect(mended).toMatch(/1 stored case holds.*PASS/s);
  expect(mended.match(/ changed/g)).toHaveLength(1);
  expect(project.readJson('rules.json').verdict).toBe('pass');
  const folders = () => readdirSync(project.path('temp')).filter((name) => /^lockcheck/.test(name));
  // Only the next run's folder is left.
  await until(() => expect(readdirSync(project.path(`temp/${folders()[0]}`))).toHaveLength(1));

  child.kill('SIGINT');
  expect((await ended).status).toBe(130);
  expect(folders()).toEqual([]);
  await until(() => expect(running()).toEqual([]));
});
