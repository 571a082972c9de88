import { setImmediate } from 'node:timers/promises';

const PRINTING = ['log', 'info', 'debug', 'warn', 'error', 'trace', 'table', 'dir', 'group'];

function discard(...args: unknown[]): boolean {
  const done = args.at(-1);
  if (typeof done === 'function') process.nextTick(done);
  return true;
}

/** A test runner has a console of its own, which does not write to the process's streams. */
function mute(): () => void {
  const outlets: [object, string, unknown][] = [
    [process.stdout, 'write', discard],
    [process.stderr, 'write', discard],
    ...PRINTING.map((name): [object, string, unknown] => [console, name, () => {}]),
  ];
  const before = outlets.map(([owner, name]) => Reflect.get(owner, name));
  for (const [owner, name, silent] of outlets) Reflect.set(owner, name, silent);
  return () => {
    for (const [index, [owner, name]] of outlets.entries()) Reflect.set(owner, name, before[index]);
  };
}

let running = 0;
let unmute = () => {};

/** Runs a user's code in this process, and hides what it prints. */
export async function quietly<Result>(work: () => Promise<Result>): Promise<Result> {
  if (running++ === 0) unmute = mute();
  try {
    return await work();
  } finally {
    // Warnings, and banners that wait for a promise, come a moment later.
    await setImmediate();
    if (--running === 0) unmute();
  }
}
