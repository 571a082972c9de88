import type * as fc from 'fast-check';
import type { Dice } from '../contract/dice.js';
import type { LabelRole } from '../contract/labels.js';
import { withLabelSource } from '../contract/labels.js';
import { mapLeaves } from '../contract/map-leaves.js';
import type { TimedCommand } from '../contract/scenario.js';
import type { CommandList, Subject } from '../contract/subject.js';
import { tableOf } from '../contract/subject.js';
import { toTagged } from '../contract/tagged-json.js';
import type { LabelSlots } from '../load/label-slots.js';
import { AimedRandom } from './aimed-random.js';
import type { LiveValues } from './live-values.js';
import type { Odds } from './odds.js';

interface Label {
  label: string;
  kind: string;
}

/** A command, with the labels that it makes and those that it names. */
export interface WrittenCommand extends TimedCommand {
  makes?: Label[];
  names?: string[];
}

/** How deep a command may pull in the commands that make what it refers to. */
const MAKER_DEPTH_MAX = 3;
/** Few enough that two commands in a row often name the same one. */
const RECENT_LABELS = 3;
/** An arbitrary that draws more is filtering for more distinct labels than there are. */
const REFS_PER_COMMAND_MAX = 500;
/** A dead label must still come up at times, since games must cope with it. */
const TRIES_FOR_LIVE_LABEL = 6;

export const plainCommand = ({ makes, names, ...command }: WrittenCommand): TimedCommand => command;

/** A command that no writer made, with the labels that its arguments show. */
export function withLabels(command: TimedCommand, slots: LabelSlots): WrittenCommand {
  const mentions = slots.mentions('commands', command);
  const makes = mentions.flatMap(({ label, kind, role }) =>
    kind && role !== 'ref' ? { label, kind } : [],
  );
  const names = mentions.filter(
    ({ role, kind }) => role === 'ref' && slots.showsMaking(kind ?? ''),
  );
  return { ...command, makes, names: names.map(({ label }) => label) };
}

/** Generates the commands of one match, and keeps track of their labels. */
export class CommandWriter {
  private readonly aimed: AimedRandom;
  /** Kind → its labels, in the order in which they were made. */
  private readonly made = new Map<string, string[]>();
  private readonly madeOnTick = new Map<string, number>();
  /** Labels that are not to be made again. */
  private readonly taken = new Set<string>();
  private readonly numbers = new Map<string, number>();

  constructor(
    private readonly subject: Subject,
    private readonly slots: LabelSlots,
    private readonly dice: Dice,
    private readonly manner: { odds: Odds },
    private readonly live?: LiveValues,
  ) {
    for (const [kind, labels] of slots.initial)
      for (const label of labels) this.make({ label, kind }, 0);
    this.aimed = new AimedRandom(dice, manner, live);
  }

  /** A replicated command. If it has nothing to refer to, the commands that make it come first. */
  write(type: string, tick: number, depth = 0): WrittenCommand[] {
    const written: WrittenCommand[] = [];
    for (let attempt = 0; attempt < MAKER_DEPTH_MAX; attempt++) {
      const { command, missingKind } = this.tryToWrite('commands', type, tick);
      if (command) return [...written, command];
      const makers = this.slots.makersOf(missingKind);
      if (makers.length === 0 || depth >= MAKER_DEPTH_MAX) break;
      written.push(...this.write(this.dice.pick(makers), tick, depth + 1));
    }
    return written;
  }

  /** A command whose `ref` has nothing to name on this tick is not written. */
  tryToWrite(list: CommandList, type: string, tick: number) {
    const fresh: Label[] = [];
    const names: string[] = [];
    let missingKind: string | undefined;
    const source = (role: LabelRole, kind: string) => {
      if (role === 'fresh')
        return fresh[fresh.push({ label: this.newLabel(kind), kind }) - 1].label;
      const label = names.length >= REFS_PER_COMMAND_MAX ? undefined : this.choose(kind, tick);
      if (label === undefined) missingKind = kind;
      // Stand-ins differ, or a filter that wants two distinct labels would never end.
      return names[names.push(label ?? `${kind}#${this.dice.fraction()}`) - 1];
    };
    const name = `${list}.${type}`;
    const arbitrary = this.subject[list]?.[type] ?? tableOf(this.subject, list)[type];
    this.aimed.begin(name);
    const drawn = withLabelSource(source, () =>
      this.dice.draw(arbitrary, name, this.manner.odds.bias, this.aimed.random),
    );
    if (missingKind !== undefined) return { missingKind };
    this.aimed.end(drawn);
    const args = this.aimed.isLive ? this.withLiveTexts(drawn, name, arbitrary) : drawn;
    // A filter can draw a label and then discard it.
    const text = fresh.length > 0 ? JSON.stringify(toTagged(args)) : '';
    const makes = fresh.filter(
      ({ label, kind }) =>
        text.includes(JSON.stringify(label)) || !this.slots.showsLabels(list, type, kind),
    );
    for (const label of makes) this.make(label, tick);
    return { command: { tick, type, args, makes, names } satisfies WrittenCommand };
  }

  /** Keeps the labels of commands that are still to be adopted from being made a second time. */
  reserve(commands: readonly WrittenCommand[]): void {
    for (const { makes } of commands)
      if (makes) for (const { label } of makes) this.taken.add(label);
  }

  /** Takes over a command that was written earlier. False if it names what has not been made. */
  adopt({ makes, names }: WrittenCommand, tick: number): boolean {
    if (names) for (const label of names) if (!this.madeOnTick.has(label)) return false;
    if (makes)
      for (const label of makes) if (!this.madeOnTick.has(label.label)) this.make(label, tick);
    return true;
  }

  /** Takes back the command that was written last. */
  forget({ makes = [] }: WrittenCommand): void {
    for (const { label, kind } of makes) {
      this.made.get(kind)?.pop();
      this.madeOnTick.delete(label);
    }
  }

  /** Texts are no single draw, so they are put in afterwards, if the arbitrary could have given them. */
  private withLiveTexts(args: unknown, name: string, arbitrary: fc.Arbitrary<unknown>): unknown {
    let isChanged = false;
    const isText = (value: unknown) => typeof value === 'string' && !value.includes('#');
    const changed = mapLeaves(args, (leaf, slot) => {
      if (!isText(leaf) || slot.endsWith('(key)') || this.dice.chance(0.5)) return leaf;
      isChanged = true;
      return this.live?.draw(name + slot, isText, this.dice) ?? leaf;
    });
    return isChanged && arbitrary.canShrinkWithoutContext(changed) ? changed : args;
  }

  private make({ label, kind }: Label, tick: number): void {
    if (!this.made.get(kind)?.push(label)) this.made.set(kind, [label]);
    this.madeOnTick.set(label, tick);
    this.taken.add(label);
  }

  private choose(kind: string, tick: number): string | undefined {
    const { dice, live } = this;
    const labels = this.made.get(kind) ?? [];
    const tickOf = (label: string) => this.madeOnTick.get(label) as number;
    const last = labels.findLastIndex((label) => tickOf(label) <= tick);
    if (last < 0) return undefined;
    for (let tries = 1; ; tries++) {
      const first = dice.chance(this.manner.odds.recency / tries)
        ? Math.max(0, last + 1 - RECENT_LABELS)
        : 0;
      const label = labels[dice.between(first, last)];
      const isLive = !live?.labels.size || live.labels.has(label) || tickOf(label) > live.tick;
      if (isLive || tries === TRIES_FOR_LIVE_LABEL) return label;
    }
  }

  private newLabel(kind: string): string {
    for (let number = (this.numbers.get(kind) ?? 0) + 1; ; number++) {
      if (this.taken.has(`${kind}#${number}`)) continue;
      this.numbers.set(kind, number);
      return `${kind}#${number}`;
    }
  }
}
