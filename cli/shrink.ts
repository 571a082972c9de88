import { availableParallelism } from 'node:os';
import type { Command } from 'commander';
import type { Trial } from '../harness/contract/scenario.js';
import { commandCount } from '../harness/contract/scenario.js';
import { readCase } from '../harness/corpus/read-cases.js';
import { writeCase } from '../harness/corpus/save-case.js';
import { confirm } from '../harness/diagnose/confirm.js';
import { interruptible, unlessInterrupted } from '../harness/drivers/interrupt.js';
import { withExecutor } from '../harness/play/executor.js';
import { InputError } from '../harness/plumbing/input-error.js';
import { counted } from '../harness/plumbing/text.js';
import { describeFailure } from '../harness/report/describe-failure.js';
import { keepFailure } from '../harness/run/keep-failure.js';
import type { ReportedFailure } from '../harness/run/report-schema.js';
import { parseOptions } from './check-options.js';
import { openCases } from './open-cases.js';
import { inTerminal } from './terminal.js';
import { type Load, withWorkbench } from './workbench.js';

async function shrinkCase(path: string, load: Load, flags: object): Promise<void> {
  const { engine, timeout } = parseOptions(flags);
  const stored = await readCase(path);
  const [{ loaded, trials }] = await openCases([stored], load, engine);
  const kept = await inTerminal(({ progress, signal }) =>
    withExecutor(
      { ...loaded, driver: interruptible(loaded.driver, signal) },
      timeout,
      async (executor) => {
        const confirmed = await unlessInterrupted(confirm(executor, trials.get(stored) as Trial));
        if (signal.aborted)
          throw new InputError(`${path}: is unchanged, as it had not failed yet.`);
        if (!confirmed) throw new InputError(`${path}: passes, so there is no failure to shrink.`);
        return keepFailure(executor, confirmed, {
          progress,
          corpus: undefined,
          workers: availableParallelism(),
        });
      },
    ),
  );
  const failure = { ...(kept?.failure as ReportedFailure), case: path };
  const { $schema, expect, note } = stored.data;
  await writeCase(path, { $schema, ...failure.caseData, expect, note });
  console.log(describeFailure(failure));
  console.log(
    `\nShrunk from ${counted(commandCount(stored.trial.scenario), 'command')} to ${failure.commands}.`,
  );
}

export function addShrinkCommand(program: Command): void {
  program
    .command('shrink')
    .description('shrink a failing case further, in its own file')
    .argument('<case>', 'a case file')
    .option('--engine <program>', 'run the second peer on chromium, firefox, bun or another Node')
    .option('--timeout <duration>', 'the limit for one call into the simulation', '5s')
    .action((path: string, flags: object) =>
      withWorkbench((load) => shrinkCase(path, load, flags)),
    );
}
