import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { processVariables } from '../../differences/table.js';
import { InputError } from '../../plumbing/input-error.js';
import type { Reply } from '../../runtime/protocol.js';
import { type Launch, type PeerDriver, plainLaunch } from '../peer-driver.js';
import { endWithCommand, OWN_GROUP } from '../process-groups.js';
import { type Packet, pack, unpack } from './wire.js';

/** Enough for V8's last words and the stack that follows them. */
const STDERR_KEPT = 16_000;

/** How many processes Linux has ended for want of memory. It gives them no last words. */
const memoryKills = () =>
  existsSync('/proc/vmstat') && /^oom_kill .*/m.exec(readFileSync('/proc/vmstat', 'utf8'))?.[0];

const variablesOf = ({ environment }: Launch) =>
  processVariables(environment.differences, environment.settings);

/** Launches with equal keys differ only in what the process is told once it runs. */
const keyOf = (launch: Launch) =>
  JSON.stringify([launch.engine?.path, launch.showOutput, variablesOf(launch)]);

function startProcess(programPath: string, launch: Launch) {
  const { engine, showOutput } = launch;
  // With this variable Node reads every root certificate at once, which trebles its start.
  const { NODE_EXTRA_CA_CERTS: _, ...inherited } = process.env;
  const child: ChildProcess = spawn(engine?.path ?? process.execPath, [programPath], {
    ...OWN_GROUP,
    stdio: ['ignore', showOutput ? 2 : 'ignore', 'pipe', 'ipc'],
    serialization: engine ? 'json' : 'advanced',
    env: { ...inherited, ...variablesOf(launch) },
  });
  return { child, kill: endWithCommand(child) };
}

/**
 * Runs each peer in a child process of Node or Bun.
 *
 * @param programPath The bundle of `main.ts`.
 * @param spareCount Processes to start now, so that the first peers need not wait for theirs. Any
 * that is not used lasts as long as this process.
 */
export function nodeDriver(programPath: string, spareCount = 0): PeerDriver {
  if (process.versions.bun) {
    throw new InputError(
      'lockcheck needs Node: run it with npx. To put the second peer on Bun, pass --engine bun.',
    );
  }
  const spares = Array.from({ length: spareCount }, () => startProcess(programPath, plainLaunch()));
  for (const { child } of spares) child.on('error', () => {});
  return {
    start(launch, listener) {
      const { engine, showOutput } = launch;
      const fits = spares.length > 0 && keyOf(launch) === keyOf(plainLaunch());
      const spare = fits ? spares.shift() : undefined;
      const { child, kill } = spare?.child.connected ? spare : startProcess(programPath, launch);
      const killsAtStart = memoryKills();
      let stderrTail = '';
      const ended = (how: string) => {
        const lines = stderrTail.trim().split(/\r?\n/);
        const lastWords =
          lines.find((line) => /FATAL ERROR|out of memory/i.test(line)) ?? lines.at(-1);
        listener.ended(`The peer's process ${how}${lastWords ? `: ${lastWords}` : '.'}`);
      };
      child.stderr?.setEncoding('utf8').on('data', (text: string) => {
        stderrTail = (stderrTail + text).slice(-STDERR_KEPT);
        if (showOutput) process.stderr.write(text);
      });
      child.on('message', (packet) => listener.replied(unpack(packet as Packet) as Reply));
      child.on('error', (error) => ended(`failed: ${error.message}`));
      child.on('close', (status, signal) => {
        const isStarved = signal === 'SIGKILL' && memoryKills() !== killsAtStart;
        const when = isStarved ? ' when the machine was out of memory' : '';
        ended(`ended with ${signal ?? `status ${status}`}${when}`);
      });
      return {
        // A peer that is gone is reported by its `close` event, which knows why.
        send: (request) => void child.send(pack(request, engine !== undefined), () => {}),
        pid: () => child.pid,
        kill,
      };
    },
  };
}
