import { confirm } from '../explain/confirm.js';
import { explain } from '../explain/explain.js';
import type { Finding } from '../explain/finding.js';
import type { Table } from '../match/table.js';
import type { Trial } from '../match/trial.js';
import type { Isolation } from '../peer/seat.js';
import { commandCount } from '../scenario/scenario.js';
import { removeCommands } from './remove-commands.js';
import { removeDifferences } from './remove-differences.js';
import { searchShorter } from './search-shorter.js';
import { cutTailLoosely, shortenTime } from './shorten-time.js';
import { Shrinker, type ShrinkOptions } from './shrinker.js';
import { mergeLabels, renumberLabels } from './simplify-labels.js';
import { simplifyArguments, simplifyPlan, simplifySettings } from './simplify-values.js';

export interface Explained {
  trial: Trial;
  finding: Finding;
}

async function cut(shrinker: Shrinker): Promise<void> {
  await cutTailLoosely(shrinker);
  await simplifyPlan(shrinker);
  await removeCommands(shrinker);
  await mergeLabels(shrinker);
}

async function runPasses(shrinker: Shrinker): Promise<void> {
  await removeDifferences(shrinker);
  await cut(shrinker);
  await searchShorter(shrinker, cut);
  // Simpler values and timing can free a command, and a command gone can free the values.
  for (let count = Infinity; commandCount(shrinker.scenario) < count; ) {
    count = commandCount(shrinker.scenario);
    await simplifySettings(shrinker);
    await simplifyArguments(shrinker);
    await shortenTime(shrinker);
    await simplifyPlan(shrinker);
    await removeCommands(shrinker);
  }
  await removeDifferences(shrinker);
  await renumberLabels(shrinker);
  await shrinker.attempt({ defect: undefined });
}

/** Warm peers are fastest, but they carry module state from one candidate to the next. */
async function isolationsFor(table: Table, { trial, finding }: Explained): Promise<Isolation[]> {
  const { differences } = trial.scenario;
  if (differences.includes('history')) {
    const probe = new Shrinker(table, trial, finding, { isolation: 'instance', signal: undefined });
    const others = differences.filter((difference) => difference !== 'history');
    if (!(await probe.attemptScenario({ differences: others }))) return ['instance', 'process'];
  }
  return ['warm', 'instance', 'process'];
}

async function shrinkOnce(
  table: Table,
  start: Explained,
  options: Omit<ShrinkOptions, 'isolation'>,
): Promise<Explained> {
  const { trial, finding } = start;
  if (finding.kind === 'flaky') return start;
  for (const isolation of await isolationsFor(table, start)) {
    const shrinker = new Shrinker(table, trial, finding, { ...options, isolation });
    if (!(await shrinker.attempt({}))) continue;
    await runPasses(shrinker);
    const confirmed = await confirm(table, shrinker.best, { announce: finding.kind === 'hang' });
    if (confirmed?.trial.property !== trial.property) continue;
    const explained = await explain(table, confirmed);
    if (explained.kind === finding.kind) return { trial: confirmed.trial, finding: explained };
  }
  return start;
}

/** The simplest trial with the same failure that could be found, confirmed in new peers. */
export async function shrink(
  table: Table,
  start: Explained,
  options: Omit<ShrinkOptions, 'isolation'>,
): Promise<Explained> {
  const shrunk = await shrinkOnce(table, start, options);
  // The field that was kept can turn out to follow from another, which may need fewer commands.
  const isDeeper = shrunk.finding.pattern !== start.finding.pattern;
  return isDeeper && !options.signal?.aborted ? shrinkOnce(table, shrunk, options) : shrunk;
}
