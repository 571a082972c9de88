import type { LoadedSubject } from '../load/loaded-subject.js';
import { type Table, withTable } from '../play/table.js';
import type { RunSettings } from './settings.js';

/** Works through jobs at several tables at once. An error ends the rest before it is thrown. */
export async function inLanes<Job>(
  loaded: LoadedSubject,
  { workers, timeoutMs }: Pick<RunSettings, 'workers' | 'timeoutMs'>,
  jobs: Iterable<Job>,
  work: (job: Job, table: Table) => Promise<unknown>,
): Promise<void> {
  const queue = jobs[Symbol.iterator]();
  const errors: unknown[] = [];
  const lane = async (table: Table) => {
    while (errors.length === 0) {
      const { done, value } = queue.next();
      if (done) return;
      await work(value, table).catch((error) => errors.push(error));
    }
  };
  await Promise.all(Array.from({ length: workers }, () => withTable(loaded, timeoutMs, lane)));
  if (errors.length > 0) throw errors[0];
}
