import { fileURLToPath } from 'node:url';
import { runInThisContext } from 'node:vm';
import { describe, expect, it } from 'vitest';
import { check } from '../../cli/library.js';
import { Project } from '../../cli/testing/project.js';

const fixture = (name) => fileURLToPath(new URL(`./fixtures/${name}`, import.meta.url));

describe.each(['bun', 'node24', 'chromium', 'firefox'])('with the second peer on %s', (engine) => {
  const options = { engine, seed: 1, workers: 1, corpus: false };

  it('the battle has equal state and hashes, and takes snapshots and repairs', async () => {
    const report = await check('battle', { ...options, runs: 4 });
    expect(report).toMatchObject({ verdict: 'pass', failures: [] });
    expect(report.ticksCompared).toBeGreaterThan(500);
  });

  it('a shim is still found to be the cause, with its call site', async () => {
    const { failures } = await check(fixture('timezone.ts'), {
      ...options,
      runs: 8,
      defect: 'bug',
      property: 'hash-equality',
    });
    expect(failures).toMatchObject([
      { differences: ['timezone'], callSites: [{ builtIn: 'Date.getHours', line: 9 }] },
    ]);
  });

  it('a real desync in Math is traced to its call, saved, and replays only there', async () => {
    const project = new Project();
    project.write('game.ts', `export { default } from ${JSON.stringify(fixture('engine.ts'))};`);
    const run = 'run game.ts --seed 1 --runs 4 --workers 1 --defect bug --differences none';
    expect((await project.lockcheck(`${run} --engine ${engine} --json out.json`)).status).toBe(1);

    const [failure] = project.readJson('out.json').failures;
    expect(failure).toMatchObject({
      differences: [],
      commands: 1,
      engine: {
        needed: engine,
        calls: [{ line: 9, results: failure.values.map(({ text }) => text) }],
      },
    });
    const [{ call, results }] = failure.engine.calls;
    expect(call).toMatch(/^Math\.pow\(/);
    expect(String(runInThisContext(call))).toBe(results[0]);
    expect(project.readJson(failure.case).requires).toEqual({ engine });

    const there = await project.lockcheck(`replay ${failure.case}`);
    expect(there.status).toBe(1);
    expect(there.stdout).toContain(`needs ${engine}`);
    expect(there.stdout).toContain(call);
    const here = await project.lockcheck(`replay ${failure.case} --engine node`);
    expect(here.status).toBe(0);
    expect(here.stdout).toContain(`needs the engine ${engine}`);
  });
});
