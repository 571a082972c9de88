import type { PeerDriver } from './peer-driver.js';

/** Thrown by whatever needed a peer, once the command has been told to end. */
class Interrupted extends Error {
  override name = 'Interrupted';
}

/** Gives undefined for work that was interrupted. */
export const unlessInterrupted = <Result>(work: Promise<Result>): Promise<Result | undefined> =>
  work.catch((error) => (error instanceof Interrupted ? undefined : Promise.reject(error)));

/** A driver whose peers all end at the signal, in whatever call they are. */
export function interruptible(driver: PeerDriver, signal: AbortSignal | undefined): PeerDriver {
  const live = new Set<() => void>();
  signal?.addEventListener('abort', () => {
    for (const interrupt of live) interrupt();
  });
  return {
    start(launch, listener) {
      if (signal?.aborted) throw new Interrupted();
      const channel = driver.start(launch, listener);
      const interrupt = () => listener.ended(new Interrupted());
      live.add(interrupt);
      const kill = () => {
        live.delete(interrupt);
        channel.kill();
      };
      return { send: (request) => channel.send(request), pid: () => channel.pid?.(), kill };
    },
  };
}
