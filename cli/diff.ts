import type { Command } from 'commander';
import { writeText } from '../harness/plumbing/files.js';
import { compareTraces } from '../harness/trace/compare-traces.js';
import { describeTraces } from '../harness/trace/describe-traces.js';

const EXIT_STATUS = { pass: 0, fail: 1, inconclusive: 3 };

export function addDiffCommand(program: Command): void {
  program
    .command('diff')
    .description('compare two recorded traces, and name the first tick and path that differ')
    .argument('<a>', 'a trace: JSON lines of { "tick", "hash", "state"? }')
    .argument('<b>', "the other peer's trace")
    .option('--exact', 'compare the bits of floats: -0, subnormals and NaNs are not folded')
    .option('--json <file>', 'write the report as JSON too')
    .action(async (a: string, b: string, options: { exact?: boolean; json?: string }) => {
      const report = await compareTraces([a, b], { exact: options.exact === true });
      console.log(describeTraces(report));
      if (options.json) await writeText(options.json, `${JSON.stringify(report, null, 2)}\n`);
      process.exitCode = EXIT_STATUS[report.verdict];
    });
}
