import type { Command } from 'commander';
import { DEFAULT_CORPUS } from './check-options.js';
import type { OutputOptions } from './publish.js';

const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

export function addRunCommand(program: Command): void {
  program
    .command('run')
    .description('replay the corpus, search for failures, shrink them and save them as cases')
    .argument('<subject...>', 'battle, terrain, or the path of a subject module')
    .option('--seed <n>', 'the same seed gives the same run (default: a random one)')
    .option('--runs <n>', "scenarios per property (default: the subject's, else 200)")
    .option('--explore <n>', 'scenarios that the guided search may try; 0 for blind play')
    .option(
      '--from <path>',
      'recorded matches to check and to search on from; may be repeated',
      repeated,
    )
    .option('--record <folder>', 'write recordings, for --from on another machine or commit')
    .option('--against <revision>', 'check that the game plays as in a git revision, or a folder')
    .option('--time <duration>', 'search this long, such as 90s or 8h, and go on after failures')
    .option('--property <name>', 'check only this property; may be repeated', repeated)
    .option('--defect <name>', 'switch on a planted defect')
    .option('--differences <a,b|none>', "replace the subject's list of differences")
    .option('--engine <program>', 'run the second peer on chromium, firefox, bun or another Node')
    .option('--exact', 'compare the bits of floats: -0 and subnormals are not folded')
    .option('--timeout <duration>', 'the limit for one call into the simulation', '5s')
    .option('--corpus <folder>', `where cases are read and written (default: ${DEFAULT_CORPUS})`)
    .option('--no-corpus', 'read and write no cases')
    .option('--update', 'renew expected failures that no longer fail or fit')
    .option('--workers <n>', 'pairs of peers that play at once (default: one for each core)')
    .option('--shard <i/n>', 'play one part of the run; needs --seed')
    .option('--coverage <file>', 'write the lines that compared scenarios ran, as lcov')
    .option('--json <file>', 'write the report as JSON')
    .option('--junit <file>', 'write the report as JUnit XML')
    .option('--html <file>', 'write the report as one HTML page')
    .option('--watch', 'run again whenever a source changes, stored cases first')
    .action(async (references: string[], flags: OutputOptions & { watch?: true }) => {
      // The watching process plays nothing, and starts sooner without the harness.
      if (flags.watch) return (await import('./watch/watch.js')).watchSubjects(references, flags);
      const [{ runAndPublish }, { withWorkbench }] = await Promise.all([
        import('./run-and-publish.js'),
        import('./workbench.js'),
      ]);
      await withWorkbench((load) => runAndPublish(load, references, flags));
    });
}
