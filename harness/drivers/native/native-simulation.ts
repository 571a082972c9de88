import type { PlannedCall, RuntimeLink, Shortcuts } from '../../contract/driver-link.js';
import { RUNTIME_LINK, SHORTCUTS } from '../../contract/driver-link.js';
import type { Peer, Simulation } from '../../contract/simulation.js';
import { InputError } from '../../plumbing/input-error.js';
import { CALLS, isPresent, isText, type Message, REQUIRED, type Request } from './calls.js';
import { leaseChosenBuild } from './choose-build.js';
import type { NativeProgram } from './start-program.js';

export interface NativeSimulation extends Simulation {
  /** Asks one of the program's own questions, as for `legalCommands`. It must change nothing. */
  query<Answer = unknown>(type: string, args?: unknown): Promise<Answer>;
}

/** Defaults for a peer that a user's own test has made, which then has no differences. */
const NO_RUNTIME: RuntimeLink = {
  differences: [],
  settings: { clockRate: 1, clockOffsetMs: 0, clockStepMs: 0.005, cores: 4, directoryOrder: -1 },
  tracesCallSites: false,
  tick: () => 0,
  noteUse() {},
  noteLimit() {},
  noteLine() {},
  waitFor: (work) => work,
};

/** These change what only JavaScript can meet. */
const JAVASCRIPT_ONLY = ['async-order', 'gc', 'minify', 'nan-bits', 'platform'];

/** Starts a match in a program that speaks the native protocol. Return it from `create`. */
export async function nativeSimulation(
  peer: Peer,
  program: NativeProgram,
): Promise<NativeSimulation> {
  const link: RuntimeLink = Reflect.get(peer, RUNTIME_LINK)?.() ?? NO_RUNTIME;
  if (JAVASCRIPT_ONLY.some((name) => link.differences.includes(name))) {
    const reason = `Not tested in a native program, since they act on JavaScript: ${JAVASCRIPT_ONLY.join(', ')}.`;
    link.noteLimit(reason, JAVASCRIPT_ONLY);
  }
  const { connection, release } = await leaseChosenBuild(program, peer.seed, link);
  const offers = (method: string) => connection.methods.includes(method);
  let stateAtMark: unknown;
  /** The calls that have been sent ahead, the next one last. */
  let sentAhead: string[] = [];

  function requestOf(call: string, [first, second]: unknown[]): Request {
    // Outside a session there is only one other peer.
    const args = [first, call === 'receive' ? (second ?? 1 - peer.index) : second];
    return { call, ...CALLS[call].keys?.(...(args as never[])) };
  }

  function onEvent({ mark, state, reached, detected }: Message): boolean {
    if (isText(reached)) peer.reached(reached);
    else if (isText(detected)) peer.detected(detected);
    else if (!isText(mark)) return false;
    else if (!isPresent(state)) throw connection.fail(`sent a mark with no "state": ${mark}.`);
    else {
      // The harness reads the state inside `mark`, by when the program has moved on.
      stateAtMark = state;
      peer.mark(mark);
      stateAtMark = undefined;
    }
    return true;
  }

  function tell(request: Request): Promise<unknown> {
    if (stateAtMark !== undefined) throw new Error('At a mark, only the state can be read.');
    const sent = sentAhead.pop();
    if (sent === undefined) connection.send(request, peer.seed);
    else if (sent !== request.call)
      throw new Error(`"${request.call}" came in place of "${sent}".`);
    return connection.answer(request.call, onEvent);
  }

  async function call(name: string, ...args: unknown[]): Promise<unknown> {
    const value = await tell(requestOf(name, args));
    const { result, decode } = CALLS[name];
    if (result && !result[1](value)) {
      throw connection.fail(`must answer "${name}" with ${result[0]} as its "result".`);
    }
    return decode ? decode(value as never) : value;
  }

  function expect(calls: readonly PlannedCall[]): void {
    const requests = calls.map(({ tick, method, argument, second }) => ({
      ...requestOf(method, [argument, second]),
      tick,
    }));
    connection.send(requests, peer.seed);
    sentAhead = calls.map(({ method }) => method).reverse();
  }

  const { seed, setup, localPlayer, index, count = 2, mode, defect } = peer;
  await tell({ call: 'create', seed, setup, localPlayer, index, count, mode, defect });

  const names = Object.keys(CALLS).filter((name) => REQUIRED.includes(name) || offers(name));
  // With no declared parameter, since a `send` or `position` that has one is not the contract's.
  const { digest, ...offered } = Object.fromEntries(
    names.map((name) => [name, (...args: unknown[]) => call(name, ...args)]),
  );
  const methods = {
    ...offered,
    step: () => call('step', peer.watchesMarks),
    state: () => stateAtMark ?? call('state'),
    async query(type: string, args?: unknown) {
      if (!offers('query')) throw new InputError('The program offers no "query".');
      return tell({ call: 'query', type, args });
    },
    async dispose() {
      if (sentAhead.length > 0) connection.stop();
      if (offers('dispose') && !connection.process.isStopped) await tell({ call: 'dispose' });
      release();
    },
  };
  const shortcuts = { methods, digest, expect: offers('batch') ? expect : undefined } as Shortcuts;
  return { ...methods, [SHORTCUTS]: shortcuts } as unknown as NativeSimulation;
}
