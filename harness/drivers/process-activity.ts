// Asks the system how a process and its descendants are doing. A peer in a long call cannot say.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';

/** A thread, or on macOS a whole process. */
export interface Task {
  id: string;
  pid: number;
  parentPid: number;
  processorMs: number;
  /** It runs, or would if the system let it: it is in the queue, stopped, or held up by a disk. */
  isReady: boolean;
}

const READY_STATE = /^([DRTtU]|Running|Ready|Standby|Transition)/;
/** `/proc` counts in hundredths of a second, whatever the kernel's own rate. */
const MS_PER_CLOCK_TICK = 10;
const WINDOWS_LISTING = `Get-CimInstance Win32_Process | % { $p = $_
  (Get-Process -Id $p.ProcessId -ErrorAction Ignore).Threads | % {
    "$($_.Id) $($p.ProcessId) $($p.ParentProcessId) $($_.ThreadState) $($_.TotalProcessorTime)" } }`;

/** Reads lines of an id, a process, its parent, a state and a time such as `1:02:03.45`. */
export function parseListing(text: string): Task[] {
  const lines = text.matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +([\d:.]+)\s*$/gm);
  return Array.from(lines, ([, id, pid, parentPid, state, time]) => ({
    id,
    pid: Number(pid),
    parentPid: Number(parentPid),
    processorMs: 1000 * time.split(':').reduce((sum, part) => sum * 60 + Number(part), 0),
    isReady: READY_STATE.test(state),
  }));
}

/** Gives nothing for a process or thread that has ended since it was listed. */
function unlessGone<Item>(read: () => Item[]): Item[] {
  try {
    return read();
  } catch {
    return [];
  }
}

function readTask(pid: string, id: string): Task[] {
  return unlessGone(() => {
    const text = readFileSync(`/proc/${pid}/task/${id}/stat`, 'latin1');
    // The program's name comes first, and may hold anything.
    const [state, parentPid, ...more] = text.slice(text.lastIndexOf(')') + 2).split(' ');
    const processorMs = (Number(more[9]) + Number(more[10])) * MS_PER_CLOCK_TICK;
    const isReady = READY_STATE.test(state);
    return [{ id, pid: Number(pid), parentPid: Number(parentPid), processorMs, isReady }];
  });
}

function familyOf(pid: number, tasks: Task[]): Task[] {
  const pids = new Set([pid]);
  for (const parent of pids) {
    for (const task of tasks) if (task.parentPid === parent) pids.add(task.pid);
  }
  return tasks.filter((task) => pids.has(task.pid));
}

/** The tasks of a process and of all that it started. None if the system will not tell. */
export async function tasksOf(pid: number): Promise<Task[]> {
  if (process.platform === 'linux') {
    const names = unlessGone(() => readdirSync('/proc')).filter((name) => /^\d+$/.test(name));
    const processes = names.flatMap((name) => readTask(name, name));
    return familyOf(pid, processes).flatMap(({ id }) =>
      unlessGone(() => readdirSync(`/proc/${id}/task`)).flatMap((thread) => readTask(id, thread)),
    );
  }
  const [program, ...args] =
    process.platform === 'win32'
      ? ['powershell.exe', '-NoProfile', '-NonInteractive', '-Command', WINDOWS_LISTING]
      : ['ps', '-A', ...['pid=', 'pid=', 'ppid=', 'state=', 'time='].flatMap((key) => ['-o', key])];
  return promisify(execFile)(program, args, { windowsHide: true, maxBuffer: Infinity }).then(
    ({ stdout }) => familyOf(pid, parseListing(stdout)),
    () => [],
  );
}
