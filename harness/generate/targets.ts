// What the guided search is told of the game's code, so that it knows what is left to reach.
import { AT_IMPORT, type BranchTable, notesOf } from '../instrument/notes.js';
import type { ExplorerOptions } from './explorer/explorer.js';

/** The methods that only a comparison calls. */
const NOT_PLAYED = /^(snapshot|restore|applyLocal|injectFault|repairRe\w+|applyRepair|positions)$/;

function countersOn({ lines }: BranchTable, file: string, isWanted: (line: number) => boolean) {
  const wanted = Object.entries(lines[file] ?? {}).filter(([line]) => isWanted(Number(line)));
  return [...new Set(wanted.flatMap(([, counters]) => counters))].filter(
    (one) => one !== AT_IMPORT,
  );
}

export function targetsOf(bundlePath: string): Pick<ExplorerOptions, 'leads' | 'playable'> {
  const { table } = notesOf(bundlePath);
  const around = (functions: BranchTable['functions'], file: string, line: number) =>
    functions.filter((one) => one.file === file && one.line <= line && line < one.line + one.size);
  const notPlayed = table.functions.filter(({ name }) => NOT_PLAYED.test(name));
  return {
    leads: table.sites.map(({ file, line, counter }) => {
      const first = Math.max(...around(table.functions, file, line).map((one) => one.line));
      return [counter, countersOn(table, file, (at) => first > 0 && at >= first && at <= line)];
    }),
    playable: Object.keys(table.lines).flatMap((file) =>
      countersOn(table, file, (line) => around(notPlayed, file, line).length === 0),
    ),
  };
}
