import { type Command, InvalidArgumentError } from 'commander';
import { type CompareOptions, compareTraces } from '../harness/trace/compare-traces.js';
import { describeTraces } from '../harness/trace/describe-traces.js';
import { EXIT_STATUS } from './exit-status.js';
import { writeJson } from './write-json.js';

const keys = (text: string, earlier: string[] = []) => [...earlier, ...text.split(',')];

function tickCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text))
    throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

export function addDiffCommand(program: Command): void {
  program
    .command('diff')
    .description("compare two peers' logs, and name the first tick and path that differ")
    .argument('<a>', 'a log of ticks, or a dump of one state: JSON, JSON lines, CSV, TSV or text')
    .argument('<b>', "the other peer's log")
    .option('--tick <key>', 'the key, column or word that gives the tick', keys)
    .option('--hash <key>', 'the one that gives the hash', keys)
    .option('--id <keys>', 'those that tell entities apart', keys)
    .option('--state <keys>', 'compare these keys or columns as state, and no others', keys)
    .option('--ignore <keys>', 'leave these keys, columns or kinds of line out', keys)
    .option('--rollback <ticks>', 'a log may go back this far, and write ticks again', tickCount)
    .option('--exact', 'compare the bits of floats: -0, subnormals and NaNs are not folded', false)
    .option('--json <file>', 'write the report as JSON too')
    .action(async (a: string, b: string, options: CompareOptions & { json?: string }) => {
      const report = await compareTraces([a, b], options);
      console.log(describeTraces(report));
      if (options.json) await writeJson(options.json, report);
      process.exitCode = EXIT_STATUS[report.verdict];
    });
}
