// The one definition of a tick. Comparing, rolling back and exploring all perform these ops, and a
// native program is sent them ahead.
import { commandsBetween, type TimedCommand } from '../contract/scenario.js';

export interface SentMessage {
  tick: number;
  bytes: Uint8Array;
  /** Default: every link. */
  to: number | undefined;
  /** The peers whose connection changed after it was written. */
  staleFor?: number[];
}

/** A message, or the news that a link has come up or gone down. */
export interface Arrival {
  tick: number;
  from: number;
  bytes?: Uint8Array;
  isUp?: boolean;
  /** It is the first news of its link. */
  isFirst?: boolean;
}

/** What one peer is given in a match. Each list is in tick order. */
export interface Script {
  /** What each input holds at the start. A command of its name changes it. */
  inputs: Readonly<Record<string, unknown>>;
  commands: readonly TimedCommand[];
  localCommands: readonly TimedCommand[];
  faults: readonly TimedCommand[];
  /** The frame times after each tick, in seconds. Repeats; empty for one usual frame. */
  frames: readonly (readonly number[])[];
}

/** The part of a script after one tick and up to another. */
export interface Stretch extends Script {
  fromTick: number;
  toTick: number;
  inbox: readonly Arrival[];
  /** The place of its first command. Default: 0. */
  firstPlace?: number;
}

/** One call into the simulation, or one of the runtime's own two steps. */
export interface Op {
  method: Exclude<keyof typeof STAGE, 'start' | 'call' | 'mark'>;
  tick: number;
  argument?: unknown;
  /** Its place among the tick's ops of this method, or for `apply` among the stretch's commands. */
  place?: number;
}

/** No stage of a tick has this many calls. */
const STAGE_SIZE = 1_000_000;

/**
 * The parts of a tick, in order. A call's stage plus its index in the stage names it on both
 * peers: it seeds virtual randomness, and lines the peers up when a tick is explained.
 */
export const STAGE = {
  start: 1 * STAGE_SIZE,
  call: 2 * STAGE_SIZE,
  frame: 3 * STAGE_SIZE,
  callbacks: 3.5 * STAGE_SIZE,
  receive: 4 * STAGE_SIZE,
  connection: 4 * STAGE_SIZE,
  apply: 5 * STAGE_SIZE,
  applyLocal: 6 * STAGE_SIZE,
  injectFault: 7 * STAGE_SIZE,
  mark: 8 * STAGE_SIZE,
  step: 9 * STAGE_SIZE,
  send: 10 * STAGE_SIZE,
  observe: 11 * STAGE_SIZE,
} as const;

const ONE_FRAME = [1 / 60];

export const NO_SCRIPT: Script = {
  inputs: {},
  commands: [],
  localCommands: [],
  faults: [],
  frames: [],
};

/** @param startTick Where the script's `inputs` hold. */
export function stretchOf(
  script: Script,
  fromTick: number,
  toTick: number,
  startTick = 0,
): Stretch {
  const inputs = { ...script.inputs };
  if (Object.keys(inputs).length > 0)
    hold(inputs, commandsBetween(script.commands, startTick, fromTick));
  return {
    fromTick,
    toTick,
    inputs,
    commands: commandsBetween(script.commands, fromTick, toTick),
    localCommands: commandsBetween(script.localCommands, fromTick, toTick),
    faults: commandsBetween(script.faults, fromTick, toTick),
    frames: script.frames,
    inbox: [],
    firstPlace: 0,
  };
}

export function hold(inputs: Record<string, unknown>, commands: readonly TimedCommand[]) {
  for (const { type, args } of commands) if (Object.hasOwn(inputs, type)) inputs[type] = args;
  return inputs;
}

/** Where the items of a tick end, in a list whose earlier ones end at `start`. */
function endOfTick(list: readonly { tick: number }[], start: number, tick: number): number {
  let end = start;
  while (end < list.length && list[end].tick <= tick) end++;
  return end;
}

export function* opsOf(stretch: Stretch, methods: ReadonlySet<string>): Generator<Op> {
  const { commands, frames, inbox, firstPlace = 0 } = stretch;
  const inputs = { ...stretch.inputs };
  const inputNames = Object.keys(inputs);
  const [renders, sends] = [methods.has('frame'), methods.has('send')];
  const oneSided = [
    { method: 'applyLocal' as const, list: stretch.localCommands, next: 0 },
    { method: 'injectFault' as const, list: stretch.faults, next: 0 },
  ].filter(({ list }) => list.length > 0);
  let [nextMessage, nextCommand] = [0, 0];

  for (let tick = stretch.fromTick + 1; tick <= stretch.toTick; tick++) {
    // A tick's frames wait for the next tick, so that a snapshot sees the state that was compared.
    if (renders && tick > 1) {
      const times = frames.length > 0 ? frames[(tick - 2) % frames.length] : ONE_FRAME;
      for (let place = 0; place < times.length; place++)
        yield { method: 'frame', tick: tick - 1, argument: times[place], place };
    }
    yield { method: 'callbacks', tick };
    for (let place = 0; inbox[nextMessage]?.tick <= tick; place++) {
      const argument = inbox[nextMessage++];
      if (argument.bytes) yield { method: 'receive', tick, argument, place };
      else if (methods.has('connection')) {
        // What was written for the old connection must not leave on the new one.
        if (!argument.isFirst) yield { method: 'send', tick, place: place + 1 };
        yield { method: 'connection', tick, argument, place };
      }
    }

    const end = endOfTick(commands, nextCommand, tick);
    if (inputNames.length > 0) hold(inputs, commands.slice(nextCommand, end));
    for (const type of inputNames)
      yield { method: 'apply', tick, argument: { type, args: inputs[type] } };
    for (; nextCommand < end; nextCommand++) {
      const argument = commands[nextCommand];
      if (!Object.hasOwn(inputs, argument.type))
        yield { method: 'apply', tick, argument, place: firstPlace + nextCommand };
    }
    for (const side of oneSided) {
      for (let place = 0; side.list[side.next]?.tick <= tick; place++)
        yield { method: side.method, tick, argument: side.list[side.next++], place };
    }
    yield { method: 'step', tick };
    if (sends) yield { method: 'send', tick };
    yield { method: 'observe', tick };
  }
}
