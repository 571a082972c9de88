// The program of one run of `run --watch`. It is started before the save that it will answer.
import { printError } from '../print-error.js';
import { runAndPublish } from '../run-and-publish.js';
import { exitOnSignals } from '../signals.js';
import { openWorkbench } from '../workbench.js';
import type { RunNews, RunOrder } from './watch.js';

/** Enough to try the import and to replay cases on two workers. */
const SPARE_PEERS = 4;

const send = (process.send as (news: RunNews, done: () => void) => void).bind(process);
const tell = (news: RunNews) => send(news, () => {});
// The subject is imported here too, and code that finds this takes itself for a worker.
process.send = undefined;
process.on('disconnect', () => process.exit());
if (!process.connected) process.exit();
exitOnSignals();

const order = new Promise<RunOrder>((resolve) => process.once('message', resolve));
try {
  const { load } = await openWorkbench({
    parentFolder: process.argv[2],
    sparePeers: SPARE_PEERS,
    onSources: (paths) => tell({ type: 'sources', paths }),
  });
  const { references, flags } = await order;
  await runAndPublish(load, references, flags, {
    loaded: () => tell({ type: 'loaded' }),
    replayed: () => tell({ type: 'replayed' }),
  });
} catch (error) {
  await order;
  printError(error);
}
process.stdout.write('', () => process.stderr.write('', () => tell({ type: 'done' })));
