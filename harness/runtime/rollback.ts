import type { TimedCommand } from '../contract/scenario.js';
import { commandsBetween } from '../contract/scenario.js';
import { copyOfArguments } from '../contract/tagged-json.js';
import type { PeerMatch } from './match.js';
import type { Stretch } from './protocol.js';
/**
 * Plays a stretch as a rollback game does at its worst: on every tick it takes a snapshot, restores
 * the one from `depth` ticks before, and plays those ticks again. Done from outside the peer, that
 * would take three messages a tick.
 */
export async function playWithRollback(match: PeerMatch, stretch: Stretch, depth: number) {
  const saved: { tick: number; snapshot: unknown; inputs: Stretch['inputs'] }[] = [];
  let { inputs } = stretch;
  while (match.tick < stretch.toTick) {
    const toTick = match.tick + 1;
    const snapshot = structuredClone(await match.call('snapshot', []));
    if (saved.push({ tick: match.tick, snapshot, inputs }) > depth + 1) saved.shift();
    const [from] = saved;
    const due = (list: TimedCommand[]) =>
      commandsBetween(list, from.tick, toTick).map((command) => ({
        ...command,
        args: copyOfArguments(command.args),
      }));
    inputs = { ...from.inputs };
    await match.restore(structuredClone(from.snapshot), from.tick);
    const [commands, localCommands] = [stretch.commands, stretch.localCommands].map(due);
    await match.play({ toTick, inputs, commands, localCommands, faults: [], inbox: [] });
  }
  return { sent: [], illegal: [] };
}
