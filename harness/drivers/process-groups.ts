// A peer leads a process group, which spares it Ctrl-C and holds the programs that it starts.
import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';

/** Windows has no groups. There a child that is not detached ends with its parent anyway. */
export const OWN_GROUP = { detached: process.platform !== 'win32', windowsHide: true };

/** Each line lists the live groups. Its input ends when this process does, even by SIGKILL. */
const REAPER = 'while read -r line; do groups=$line; done; kill -s KILL -- $groups';

const leaders = new Set<number>();
let reaper: Socket | undefined;

function tellReaper(): void {
  if (reaper === undefined) {
    const child = spawn('/bin/sh', ['-c', REAPER], {
      ...OWN_GROUP,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    child.on('error', () => {}).unref();
    reaper = (child.stdin as Socket).on('error', () => {});
    reaper.unref();
  }
  reaper.write(`${[...leaders].map((pid) => -pid).join(' ')}\n`);
}

/**
 * Sees to it that a child which was spawned with `OWN_GROUP` does not outlive this process, even
 * in an endless loop. Returns what kills it sooner.
 */
export function endWithCommand(child: ChildProcess): () => void {
  const { pid } = child;
  if (pid === undefined || !OWN_GROUP.detached) return () => void child.kill('SIGKILL');
  leaders.add(pid);
  tellReaper();
  const kill = () => {
    if (!leaders.delete(pid)) return;
    try {
      process.kill(-pid, 'SIGKILL');
    } catch {
      // The group is empty already.
    }
    tellReaper();
  };
  child.on('exit', kill);
  return kill;
}
