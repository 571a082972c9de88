import type { Dice } from '../../contract/dice.js';
import type { Scenario, TimedCommand } from '../../contract/scenario.js';
import { COMMAND_LISTS } from '../../contract/subject.js';
import type { LabelSlots } from '../../load/label-slots.js';
import type { LoadedSubject } from '../../load/load-subject.js';
import type { Shrinker } from './shrinker.js';

/** Merging tries pairs, so it waits until few labels are left. */
const LABELS_MERGED_MAX = 8;

interface Made {
  label: string;
  kind: string;
  maker: TimedCommand | undefined;
}

function labelsMade({ commands }: Scenario, slots: LabelSlots): Made[] {
  const made = new Map<string, Made>();
  for (const [kind, labels] of slots.initial) {
    for (const label of labels) made.set(label, { label, kind, maker: undefined });
  }
  for (const maker of commands) {
    for (const { label, kind } of slots.mentions('commands', maker)) {
      if (kind !== undefined && !made.has(label)) made.set(label, { label, kind, maker });
    }
  }
  return [...made.values()];
}

function renamed(scenario: Scenario, slots: LabelSlots, names: Map<string, string>): Scenario {
  const lists = COMMAND_LISTS.map((list) => [
    list,
    scenario[list].map((command) => ({
      ...command,
      args: slots.replace(list, command, ({ label }) => names.get(label) ?? label),
    })),
  ]);
  return { ...scenario, ...Object.fromEntries(lists) };
}

/** A command may insist on distinct labels, as with a filter or `uniqueArray`. */
function mayRepeatLabels(scenario: Scenario, { subject, labels }: LoadedSubject): boolean {
  return COMMAND_LISTS.every((list) =>
    scenario[list].every((command) => {
      const named = labels.mentions(list, command).map(({ label }) => label);
      const arbitrary = subject[list]?.[command.type];
      return (
        new Set(named).size === named.length || arbitrary?.canShrinkWithoutContext(command.args)
      );
    }),
  );
}

/** Lets one thing stand for two, which frees the command that made the other. */
export async function mergeLabels(shrinker: Shrinker): Promise<void> {
  const slots = shrinker.executor.loaded.labels;
  const { scenario } = shrinker;
  const made = labelsMade(scenario, slots);
  const removable = made.filter(({ maker }) => maker !== undefined);
  if (removable.length > LABELS_MERGED_MAX) return;
  for (const { label, kind, maker } of removable.toReversed()) {
    const commands = scenario.commands.filter((command) => command !== maker);
    const others = made.filter((other) => other.kind === kind && other.maker !== maker);
    for (const other of others.slice(-LABELS_MERGED_MAX)) {
      const merged = renamed({ ...scenario, commands }, slots, new Map([[label, other.label]]));
      if (!mayRepeatLabels(merged, shrinker.executor.loaded)) continue;
      if (await shrinker.attemptScenario(merged)) return mergeLabels(shrinker);
    }
  }
}

/** Does without one made thing. Each command that named it names whichever other has rested longest. */
export async function shareOutLabel(shrinker: Shrinker, dice: Dice): Promise<void> {
  const { loaded } = shrinker.executor;
  const { scenario } = shrinker;
  const made = labelsMade(scenario, loaded.labels);
  const gone = dice.pick(made.filter(({ maker }) => maker !== undefined));
  if (gone === undefined) return;
  const others = made.filter(({ kind, maker }) => kind === gone.kind && maker !== gone.maker);
  const namedOn = new Map(others.map(({ label, maker }) => [label, maker?.tick ?? 0]));
  const commands = scenario.commands
    .filter((command) => command !== gone.maker)
    .map((command) => ({
      ...command,
      args: loaded.labels.replace('commands', command, ({ label }) => {
        const [rested] = label === gone.label ? [...namedOn].sort((a, b) => a[1] - b[1]) : [];
        const named = rested?.[0] ?? label;
        if (namedOn.has(named)) namedOn.set(named, command.tick);
        return named;
      }),
    }));
  if (mayRepeatLabels({ ...scenario, commands }, loaded))
    await shrinker.attemptScenario({ commands });
}

/** Numbers labels from 1, so that one failure found twice is one case. */
export async function renumberLabels(shrinker: Shrinker): Promise<void> {
  const slots = shrinker.executor.loaded.labels;
  const taken = new Set([...slots.initial.values()].flat());
  const names = new Map<string, string>();
  for (const { label, kind, maker } of labelsMade(shrinker.scenario, slots)) {
    if (maker === undefined) continue;
    let number = 1;
    while (taken.has(`${kind}#${number}`)) number++;
    names.set(label, `${kind}#${number}`);
    taken.add(`${kind}#${number}`);
  }
  await shrinker.attemptScenario(renamed(shrinker.scenario, slots, names));
}
