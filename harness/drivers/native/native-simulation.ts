import type { Peer, Simulation } from '../../contract/simulation.js';
import type { Message, OptionalMethod } from './connection.js';
import { leaseProgram, type NativeProgram } from './program-pool.js';

const isText = (value: unknown) => typeof value === 'string';
const isHash = (value: unknown): value is number | bigint | string =>
  isText(value) || typeof value === 'bigint' || Number.isFinite(value);
const isPresent = (value: unknown): value is unknown => value !== undefined && value !== null;

/** Starts a match in a program that speaks the native protocol. Return it from `create`. */
export async function nativeSimulation(peer: Peer, program: NativeProgram): Promise<Simulation> {
  const { connection, release } = await leaseProgram(program);
  let stateAtMark: unknown;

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

  const tell = (call: string, fields: Message = {}) => connection.call(call, fields, onEvent);

  async function ask<Result>(
    call: string,
    fits: (value: unknown) => value is Result,
    what: string,
  ) {
    const result = await tell(call);
    if (fits(result)) return result;
    throw connection.fail(`must answer "${call}" with ${what} as its "result".`);
  }

  const optional: Required<Pick<Simulation, Exclude<OptionalMethod, 'dispose'>>> = {
    hash: () => ask('hash', isHash, 'a number or a string'),
    snapshot: () => ask('snapshot', isText, 'a string'),
    restore: (snapshot) => tell('restore', { snapshot }),
    frame: (seconds) => tell('frame', { seconds }),
    applyLocal: ({ type, args }) => tell('applyLocal', { type, args }),
    injectFault: ({ type, args }) => tell('injectFault', { type, args }),
  };
  const offers = (method: string) => connection.methods.includes(method as OptionalMethod);

  const { seed, setup, localPlayer, index, mode, defect } = peer;
  await tell('create', { seed, setup, localPlayer, index, mode, defect });
  return {
    ...Object.fromEntries(Object.entries(optional).filter(([method]) => offers(method))),
    apply: ({ type, args }) => tell('apply', { type, args }),
    step: () => tell('step', { marks: peer.watchesMarks }),
    state: () => stateAtMark ?? ask('state', isPresent, 'its state'),
    async dispose() {
      if (offers('dispose') && !connection.process.isStopped) await tell('dispose');
      release();
    },
  };
}
