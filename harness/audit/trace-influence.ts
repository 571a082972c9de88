// Covers: whether a change to a field later changes another. For a simulation field that shows it
// is in use; for presentation it is a leak. Finding none proves nothing: the search has a budget.
import type { Dice } from '../contract/dice.js';
import type { Player } from '../contract/property.js';
import { MomentExplorer, type Witness } from './explore-moment.js';
import { describeFailure, type FieldLab } from './field-lab.js';
import { type Moment, takeBest } from './moments.js';

/** Most trials show nothing, so fields are changed in groups. */
const GROUP_SIZE_MAX = 64;
/** A field hides what the others in its group do to it, so a group is only a small share. */
const GROUPS_MIN = 3;
const FAILURES_MAX = 3;

export interface Influence {
  /** By the name of each field that changed another. */
  changes: Map<string, Witness>;
  /** How the simulation failed after a change. */
  failures: string[];
}

/** All presentation, and then the simulation fields in random groups. */
function groupsOf(lab: FieldLab, fields: number[], dice: Dice): number[][] {
  const queue = fields
    .filter((field) => lab.fields[field].simulation)
    .map((field) => ({ field, order: dice.fraction() }))
    .sort((a, b) => a.order - b.order)
    .map(({ field }) => field);
  const size = Math.min(Math.ceil(queue.length / GROUPS_MIN), GROUP_SIZE_MAX);
  const groups = [fields.filter((field) => !lab.fields[field].simulation)];
  while (queue.length > 0) groups.push(queue.splice(0, size));
  return groups;
}

export async function traceInfluence(
  lab: FieldLab,
  moments: readonly Moment[],
  dice: Dice,
  budgetTicks: number,
): Promise<Influence> {
  const changes = new Map<string, Witness>();
  const failures: string[] = [];
  const attempts = lab.fields.map(() => 0);
  const untried = new Set(moments);
  const openAt = ({ live }: Moment) => live.filter((field) => !changes.has(lab.fields[field].name));
  // Favours fields that have had few trials, in eventful scenarios that use them.
  const promiseOf = (moment: Moment) =>
    openAt(moment).reduce(
      (sum, field) => sum + (moment.used.has(field) ? 4 : 1) / (1 + attempts[field]),
      0,
    ) *
    moment.used.size ** 2;

  for (let ticksLeft = budgetTicks; ticksLeft > 0 && failures.length < FAILURES_MAX; ) {
    const moment = takeBest(untried, promiseOf);
    if (!moment) break;
    const fields = openAt(moment);
    for (const field of fields) attempts[field]++;
    const explorer = new MomentExplorer(lab, changes, moment, dice.between(0, 7));
    const examine = async (player: Player) => {
      await explorer.playUndisturbed(player);
      for (const group of groupsOf(lab, fields, dice)) {
        if (explorer.spentTicks < ticksLeft) await explorer.examine(player, group);
      }
    };
    const failure = await lab.play(moment.scenario, Infinity, examine);
    if (failure) failures.push(describeFailure(lab.pathsOf(explorer.onTrial), failure));
    ticksLeft -= explorer.spentTicks;
  }
  return { changes, failures };
}
