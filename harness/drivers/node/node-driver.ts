import { spawn } from 'node:child_process';
import { processVariables } from '../../differences/node-host.js';
import type { Reply } from '../../runtime/protocol.js';
import type { PeerDriver } from '../peer-driver.js';
import { endWithCommand, OWN_GROUP } from '../process-groups.js';
import type { Packet } from './wire.js';
import { pack, unpack } from './wire.js';

const STDERR_KEPT = 2000;

/**
 * Runs each peer in a child process of Node or Bun.
 *
 * @param programPath The bundle of `main.ts`.
 */
export function nodeDriver(programPath: string): PeerDriver {
  return {
    start({ engine, environment, showOutput }, listener) {
      const child = spawn(engine?.path ?? process.execPath, [programPath], {
        ...OWN_GROUP,
        stdio: ['ignore', showOutput ? 2 : 'ignore', 'pipe', 'ipc'],
        serialization: engine ? 'json' : 'advanced',
        env: { ...process.env, ...processVariables(environment.differences, environment.settings) },
      });
      let stderrTail = '';
      const ended = (how: string) => {
        const lines = stderrTail.trim().split(/\r?\n/);
        const lastWords = lines.find((line) => /FATAL ERROR/.test(line)) ?? lines.at(-1);
        listener.ended(`The peer's process ${how}${lastWords ? `: ${lastWords}` : '.'}`);
      };
      child.stderr?.setEncoding('utf8').on('data', (text: string) => {
        stderrTail = (stderrTail + text).slice(-STDERR_KEPT);
        if (showOutput) process.stderr.write(text);
      });
      child.on('message', (packet) => listener.replied(unpack(packet as Packet) as Reply));
      child.on('error', (error) => ended(`failed: ${error.message}`));
      child.on('close', (status, signal) => ended(`ended with ${signal ?? `status ${status}`}`));
      return {
        // A peer that is gone is reported by its `close` event, which knows why.
        send: (request) => void child.send(pack(request, engine !== undefined), () => {}),
        kill: endWithCommand(child),
      };
    },
  };
}
