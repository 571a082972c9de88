import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { describe, expect, test, vi } from 'vitest';
import { nativeSimulation } from './index.js';

const COUNTER = fileURLToPath(new URL('fixtures/counter.mjs', import.meta.url));
const counter = (...args) => ({ program: process.execPath, args: [COUNTER, ...args] });
const peerWith = (members = {}) => ({
  seed: 7,
  localPlayer: 0,
  index: 1,
  watchesMarks: false,
  ...members,
});
const start = (program = counter(), members = {}) => nativeSimulation(peerWith(members), program);
const run = (simulation, code) => simulation.apply({ type: 'run', args: code });
const failureOf = (promise) => promise.then(expect.unreachable, (error) => error);

async function pidOfMatch(create, program) {
  const simulation = await create(peerWith(), program);
  const { pid } = await simulation.state();
  await simulation.dispose();
  return pid;
}

const untilGone = (pid) =>
  vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), { timeout: 20_000 });

test('the requests of protocol 1', async () => {
  const methods = ['hash', 'snapshot', 'restore', 'frame', 'applyLocal', 'injectFault', 'dispose'];
  const program = counter(`print(${JSON.stringify({ protocol: 1, methods })})`);
  const simulation = await start(program, { setup: { size: 2 }, mode: 'm', defect: 'd' });
  await simulation.apply({ type: 'add', args: { amount: 3 } });
  await simulation.applyLocal({ type: 'hover', args: -0 });
  await simulation.injectFault({ type: 'flip', args: 2n ** 63n });
  await simulation.step();
  await simulation.frame(0.25);
  expect(await simulation.hash()).toBe(8);
  await simulation.restore(await simulation.snapshot());
  await simulation.dispose();
  expect((await (await start(program)).state()).requests).toEqual([
    '{"call":"create","seed":7,"setup":{"size":2},"localPlayer":0,"index":1,"count":2,"mode":"m","defect":"d"}',
    '{"call":"apply","type":"add","args":{"amount":3}}',
    '{"call":"applyLocal","type":"hover","args":-0.0}',
    '{"call":"injectFault","type":"flip","args":9223372036854775808}',
    '{"call":"step","marks":false}',
    '{"call":"frame","seconds":0.25}',
    '{"call":"hash"}',
    '{"call":"snapshot"}',
    '{"call":"restore","snapshot":"8"}',
    '{"call":"dispose"}',
    '{"call":"create","seed":7,"localPlayer":0,"index":1,"count":2}',
    '{"call":"state"}',
  ]);
});

test('a simulation has only the optional methods that its program offers', async () => {
  const simulation = await start(counter('print({ protocol: 1 })'));
  expect(Object.keys(simulation).sort()).toEqual(['apply', 'dispose', 'query', 'state', 'step']);
});

test('a 64-bit hash keeps its bits, through CRLF and blank lines', async () => {
  const simulation = await start();
  await run(
    simulation,
    `overrides.hash = '\\r\\n{"result":18446744073709551615,"done":"hash"}\\r'`,
  );
  expect(await simulation.hash()).toBe(2n ** 64n - 1n);
});

test('events reach the peer, and a mark shows the state of its moment', async () => {
  const seen = [];
  const simulation = await start(counter(), {
    watchesMarks: true,
    mark: (system) => seen.push([system, simulation.state()]),
    reached: (probe) => seen.push(probe),
    detected: (reason) => seen.push(reason),
  });
  await simulation.apply({ type: 'add', args: { amount: 60 } });
  await simulation.step();
  await run(simulation, 'print({ detected: "bad checksum" })');
  expect(seen).toEqual([['count', { count: 61 }], 'large', 'bad checksum']);
  expect((await simulation.state()).count).toBe(122);
});

describe('processes', () => {
  test('a program is kept for the next match of its module instance and build', async () => {
    const build = (name) => ({ ...counter(), env: { BUILD: name } });
    const first = await pidOfMatch(nativeSimulation, build('a'));
    expect(await pidOfMatch(nativeSimulation, build('b'))).not.toBe(first);
    expect(await pidOfMatch(nativeSimulation, build('a'))).toBe(first);

    for (let instance = 0; instance < 12; instance++) {
      vi.resetModules();
      const other = await import('./index.js');
      expect(await pidOfMatch(other.nativeSimulation, build('a'))).not.toBe(first);
    }
    await untilGone(first);
  });

  test('an idle program does not keep its parent alive', () => {
    const script = `const { nativeSimulation } = await import('${new URL('index.ts', import.meta.url)}');
      for (const match of [1, 2]) {
        const simulation = await nativeSimulation({}, ${JSON.stringify(counter())});
        console.log(await simulation.hash());
        await simulation.dispose();
      }`;
    const args = ['--import', 'tsx', '--input-type=module', '-e', script];
    expect(`${execFileSync(process.execPath, args, { timeout: 60_000 })}`).toMatch(/0.*\n.*0/);
  });

  test('a flood of logs blocks nothing', async () => {
    const simulation = await start();
    await run(simulation, 'console.error("x".repeat(1_000_000))');
    expect(await simulation.hash()).toBe(0);
  });
});

describe('a program that never greets is bad input', () => {
  test.each([
    [{ program: new URL('no such game', import.meta.url) }, 'no such game cannot be started'],
    [{ program: COUNTER }, 'not executable'],
    [{ ...counter(), cwd: `${COUNTER}.missing` }, 'or no folder'],
    [{ ...counter(), cwd: COUNTER }, 'cannot be started'],
    [counter('console.error("no licence"); process.exit(3)'), /status 3 before.*no licence/s],
    [counter('print("Engine 4.2")'), /`Engine 4.2` before its greeting.*standard error/],
    [counter('print({ methods: [] })'), 'is not like {"protocol":2'],
    [counter('print({ protocol: 3 })'), 'upgrade lockcheck'],
    [counter('print({ protocol: 1, methods: ["hsah"] })'), /\["hsah"\].*are hash, /],
  ])('%#: %s', async (program, cause) => {
    const error = await failureOf(start(program));
    expect(error.name).toBe('InputError');
    expect(error.message).toMatch(cause);
  });
});

describe('a program that fails later is a crash, and is replaced', () => {
  const child = `process.getBuiltinModule('child_process').spawn(process.execPath,
    ['-e', 'setTimeout(() => {}, 4000)'], { stdio: ['ignore', 1, 2] })`;

  test.each([
    ['console.error("heap is bad"); process.exit(1)', /status 1 during "apply".*heap is bad/s],
    ['process.kill(process.pid, "SIGTERM")', 'killed by SIGTERM'],
    ['process.stdout.write("{\\"do"); process.exit(0)', 'exited with status 0'],
    [`${child}; process.exit(4)`, 'exited with status 4'],
    ['process.getBuiltinModule("fs").closeSync(1); for (;;);', 'closed its standard output'],
    ['print({ error: "no such unit" })', 'failed during "apply": no such unit'],
    ['print("\\x1b[2Jhello")', '`\\u001b[2Jhello` during "apply", which is not JSON'],
    ['process.stdout.write(Buffer.of(0xff, 10))', 'is not UTF-8'],
    ['print({ level: "info" })', 'neither {"done":"apply"} nor an event'],
    ['print("null")', 'nor an event'],
    ['print({ mark: "move" })', 'a mark with no "state"'],
    ['print({ done: "apply" })', '`{"done":"apply"}` during "hash"'],
    ['overrides.hash = { done: "hash" }', 'must answer "hash" with a number or a string'],
    ['overrides.snapshot = { done: "snapshot", result: [] }', '"snapshot" with a string'],
    ['overrides.state = { done: "state" }', '"state" with its state'],
  ])('%s', async (code, cause) => {
    const simulation = await start();
    const { pid } = await simulation.state();
    const { hash, snapshot, state } = simulation;
    const error = await failureOf(run(simulation, code).then(hash).then(snapshot).then(state));
    expect(error.name).toBe('Error');
    expect(error.message).toMatch(cause);
    await simulation.dispose();
    await untilGone(pid);
    expect(await pidOfMatch(nativeSimulation, counter())).not.toBe(pid);
  });
});
