import type { Command } from 'commander';
import { auditSubject } from '../harness/audit/audit-subject.js';
import { describeAudit } from '../harness/audit/describe-audit.js';
import { parseOptions } from './check-options.js';
import { EXIT_STATUS } from './exit-status.js';
import { withWorkbench } from './workbench.js';
import { writeJson } from './write-json.js';

const SEED = 1;
const RUNS = 60;

export function addAuditCommand(program: Command): void {
  program
    .command('audit')
    .description("find unregistered state, and change each field of the subject's registry in turn")
    .argument('<subject>', 'battle, or the path of a subject module that has a registry')
    .option('--seed <n>', `picks the scenarios (default: ${SEED})`)
    .option('--runs <n>', `scenarios to play; the other checks grow with it (default: ${RUNS})`)
    .option('--defect <name>', 'switch on a planted defect')
    .option('--timeout <duration>', 'the limit for one call into the simulation', '5s')
    .option(
      '--lists',
      'list every blind spot, and the fields that stay idle or change no other',
      false,
    )
    .option('--json <file>', 'write the report as JSON, with a verdict for each field')
    .action((reference: string, flags: { json?: string; lists: boolean }) =>
      withWorkbench(async (load) => {
        const { seed = SEED, runs = RUNS, timeout, defect } = parseOptions(flags);
        const options = { seed, runs, timeoutMs: timeout, defect };
        const report = await auditSubject(await load(reference), options);
        console.log(describeAudit(report, flags.lists));
        if (flags.json) await writeJson(flags.json, report);
        process.exitCode = EXIT_STATUS[report.verdict];
      }),
    );
}
