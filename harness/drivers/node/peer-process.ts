import { type ChildProcess, spawn } from 'node:child_process';
import type { PeerIndex } from '../../contract/property.js';
import type { EnvironmentOptions } from '../../differences/install-environment.js';
import { processVariables } from '../../differences/process-variables.js';
import { InputError } from '../../plumbing/input-error.js';
import type { PeerCalls, Place, Reply, Sighting } from '../../runtime/protocol.js';
import { readCells } from '../../runtime/sighting-cells.js';
import { type Packet, pack, unpack } from '../../runtime/wire.js';
import { PeerFailure } from '../peer-failure.js';

/** All that is fixed for the life of a peer's process. */
export interface Launch {
  peer: PeerIndex;
  runtimePath: string;
  /** Another JavaScript runtime. Default: the one that runs the harness. */
  engine: string | undefined;
  environment: EnvironmentOptions;
  /** Pass on what the subject prints. */
  showOutput: boolean;
}

/** A first peer: no differences, and silent. */
export function plainLaunch(runtimePath: string, engine?: string): Launch {
  const environment = { differences: [], settings: {}, traceCallSites: false };
  return { peer: 0, runtimePath, engine, environment, showOutput: false };
}

export interface Watchdog {
  timeoutMs: number;
  /** Have the peer name each call before it makes it. Slow, but it locates a hang or a death. */
  announce: boolean;
  /** A shorter limit for the one announced call that is known to hang. */
  suspect?: { system: string; timeoutMs: number };
}

const PULSES_PER_TIMEOUT = 10;
const STDERR_KEPT = 2000;
const running = new Set<PeerProcess>();
process.on('exit', () => {
  for (const peer of running) peer.kill();
});

/** A peer's process, as the harness drives it. */
export class PeerProcess {
  /** Set once the subject has thrown, died or hung here. Nothing that it says is trusted after. */
  failure: Error | undefined;
  private readonly child: ChildProcess;
  private stderrTail = '';
  private announced: Place | undefined;
  private onReply: ((reply: Reply | Error) => void) | undefined;

  constructor(private readonly launch: Launch) {
    const { engine, environment, showOutput } = launch;
    this.child = spawn(engine ?? process.execPath, [launch.runtimePath], {
      stdio: ['ignore', showOutput ? 2 : 'ignore', 'pipe', 'ipc'],
      serialization: engine ? 'json' : 'advanced',
      env: { ...process.env, ...processVariables(environment.differences, environment.settings) },
      // In a group of its own it outlives Ctrl-C, and takes the programs that it started with it.
      detached: true,
      windowsHide: true,
    });
    running.add(this);
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.stderrTail = (this.stderrTail + text).slice(-STDERR_KEPT);
      if (showOutput) process.stderr.write(text);
    });
    this.child.on('message', (packet) => this.receive(unpack(packet as Packet) as Reply));
    this.child.on('error', (error) => this.die(`failed: ${error.message}`));
    this.child.on('exit', () => this.kill());
    this.child.on('close', (status, signal) =>
      this.die(`ended with ${signal ?? `status ${status}`}`),
    );
  }

  get isAlive(): boolean {
    return running.has(this);
  }

  /** @param sightings Receives the observations that the peer made, also when it then fails. */
  request<Name extends keyof PeerCalls>(
    name: Name,
    argument: Parameters<PeerCalls[Name]>[0],
    { timeoutMs, announce, suspect }: Watchdog,
    sightings: Sighting[] = [],
  ): Promise<ReturnType<PeerCalls[Name]>> {
    const mayStillDispose = name === 'dispose' && this.isAlive;
    if (this.failure && !mayStillDispose) return Promise.reject(this.failure);
    const pulseMs = announce ? 0 : timeoutMs / PULSES_PER_TIMEOUT;
    const packet = pack({ name, argument, pulseMs }, this.launch.engine !== undefined);
    this.announced = undefined;

    return new Promise((resolve, reject) => {
      let pulses = 0;
      const watch = (limitMs: number) =>
        setTimeout(() => {
          // If this process was the slow one, an answer is waiting unread.
          const seen = pulses;
          setImmediate(() => pulses === seen && this.hang(limitMs));
        }, limitMs + pulseMs);
      let timer = watch(timeoutMs);
      this.onReply = (reply) => {
        pulses++;
        clearTimeout(timer);
        if (!(reply instanceof Error) && reply.type === 'pulse') {
          if (announce) this.announced = reply.place;
          timer = watch(suspect?.system === reply.place.system ? suspect.timeoutMs : timeoutMs);
          return;
        }
        this.onReply = undefined;
        if (reply instanceof Error) return reject(reply);
        readCells(reply.sightings, sightings);
        if (reply.type === 'thrown' || this.failure) return reject(this.failure);
        resolve(reply.value as ReturnType<PeerCalls[Name]>);
      };
      // A peer that is gone is reported by its `close` event, which knows why.
      this.child.send(packet, () => {});
    });
  }

  kill(): void {
    if (!running.delete(this) || this.child.pid === undefined) return;
    try {
      process.kill(-this.child.pid, 'SIGKILL');
    } catch {
      // The group is empty already, or this is Windows, which has none.
      this.child.kill('SIGKILL');
    }
  }

  private receive(reply: Reply): void {
    if (reply.type === 'thrown') {
      const { tick, system, message, stack, isInputError } = reply.thrown;
      const { peer } = this.launch;
      this.failure ??= isInputError
        ? new InputError(message)
        : new PeerFailure({ kind: 'crash', peer, message, place: { tick, system }, trace: stack });
    }
    this.onReply?.(reply);
  }

  private hang(timeoutMs: number): void {
    this.fail('hang', `A call did not return within ${timeoutMs} ms.`);
  }

  private die(how: string): void {
    const lines = this.stderrTail.trim().split('\n');
    const lastWords = lines.find((line) => /FATAL ERROR/.test(line)) ?? lines.at(-1);
    this.fail('crash', `The peer's process ${how}${lastWords ? `: ${lastWords}` : '.'}`);
  }

  private fail(kind: 'crash' | 'hang', message: string): void {
    this.kill();
    const { peer } = this.launch;
    this.failure ??= new PeerFailure({ kind, peer, message, place: this.announced });
    this.onReply?.(this.failure);
  }
}
