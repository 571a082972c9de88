import type { Command } from 'commander';
import { InputError } from '../harness/plumbing/input-error.js';
import { describeDetection } from '../harness/report/describe-detection.js';
import { detectDefects } from '../harness/run/detect-defects.js';
import { parseOptions } from './check-options.js';
import { EXIT_STATUS } from './exit-status.js';
import type { OutputOptions } from './publish.js';
import { runSettings } from './run-settings.js';
import { inTerminal } from './terminal.js';
import { withWorkbench } from './workbench.js';
import { writeJson } from './write-json.js';

export function addDefectsCommand(program: Command): void {
  program
    .command('defects')
    .description("search for each of a subject's planted defects, and print the detection table")
    .argument('<subject>', 'battle, terrain, or the path of a subject module')
    .option('--seeds <n>', 'search with each seed from 1 to n', '5')
    .option('--runs <n>', 'give up after this many scenarios per property', '2000')
    .option('--defect <name>', 'only this defect')
    .option('--corpus <folder>', "save each defect's smallest case there")
    .option('--timeout <duration>', 'the limit for one call into the simulation', '5s')
    .option('--workers <n>', 'searches at once (default: one for each core)')
    .option('--json <file>', 'write the table as JSON')
    .action((reference: string, flags: OutputOptions) =>
      withWorkbench(async (load) => {
        const options = parseOptions({ corpus: false, ...flags });
        const loaded = await load(reference);
        const defects = options.defect
          ? [options.defect]
          : Object.keys(loaded.subject.defects ?? {});
        if (defects.length === 0) throw new InputError(`${reference} declares no defects.`);
        const table = await inTerminal(async ({ progress, signal }) => {
          const [settings] = await runSettings([loaded], { ...options, signal }, progress);
          return detectDefects(loaded, defects, options.seeds ?? 1, settings);
        });
        console.log(describeDetection(table));
        if (flags.json) await writeJson(flags.json, table);
        process.exitCode = EXIT_STATUS[table.verdict];
      }),
    );
}
