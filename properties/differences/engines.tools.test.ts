import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { check } from '../../cli/library.js';
import { Project } from '../../cli/testing/project.js';

const fixture = (name) => fileURLToPath(new URL(`./fixtures/${name}`, import.meta.url));

describe.each(['bun', 'node24'])('with the second peer on %s', (engine) => {
  const options = { engine, seed: 1, workers: 1, corpus: false };

  it('the battle has equal state and hashes, and takes snapshots and repairs', async () => {
    const report = await check('battle', { ...options, runs: 8 });
    expect(report).toMatchObject({ verdict: 'pass', failures: [] });
    expect(report.ticksCompared).toBeGreaterThan(1000);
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

  it('a desync that needs the engine is saved, and replays there and only there', async () => {
    const project = new Project();
    project.write('game.ts', `export { default } from ${JSON.stringify(fixture('engine.ts'))};`);
    const run = 'run game.ts --seed 1 --runs 4 --workers 1 --defect bug --differences none';
    expect((await project.lockcheck(run)).status).toBe(0);
    expect((await project.lockcheck(`${run} --engine ${engine} --json out.json`)).status).toBe(1);

    const [{ case: path, differences, commands }] = project.readJson('out.json').failures;
    expect({ differences, commands }).toEqual({ differences: [], commands: 1 });
    expect(project.readJson(path).requires).toEqual({ engine });
    expect((await project.lockcheck(`replay ${path}`)).status).toBe(1);
    expect((await project.lockcheck(`replay ${path} --engine ${engine}`)).status).toBe(1);
    expect((await project.lockcheck(`replay ${path} --engine node`)).status).toBe(0);
  });
});
