import type { Dice } from '../contract/dice.js';
import { type LabelRole, withLabelSource } from '../contract/labels.js';
import type { TimedCommand } from '../contract/scenario.js';
import type { CommandList, CommandTable, Subject } from '../contract/subject.js';
import { toTagged } from '../contract/tagged-json.js';
import type { LabelSlots } from '../load/label-slots.js';
import { AimedRandom } from './aimed-random.js';

interface Label {
  label: string;
  kind: string;
  tick: number;
}

/** How deep a command may pull in the commands that make what it refers to. */
const MAKER_DEPTH_MAX = 3;
const RECENT_LABELS = 3;
/** An arbitrary that draws more is filtering for more distinct labels than there are. */
const REFS_PER_COMMAND_MAX = 500;

/** Generates the commands of one match, and keeps track of their labels. */
export class CommandWriter {
  /** The replicated commands so far. */
  readonly commands: TimedCommand[] = [];
  private readonly made: Label[];
  private readonly aimed: AimedRandom;
  private readonly bias: number | undefined;
  /** How often a `ref` names one of the newest things, so that commands meet on them. */
  private readonly recency: number;
  private readonly numbers = new Map<string, number>();

  constructor(
    private readonly subject: Subject,
    private readonly slots: LabelSlots,
    private readonly dice: Dice,
  ) {
    this.made = [...slots.initial].flatMap(([kind, labels]) =>
      labels.map((label) => ({ label, kind, tick: 0 })),
    );
    this.aimed = new AimedRandom(dice);
    this.bias = dice.pick([undefined, undefined, 2, 4, 8]);
    this.recency = dice.pick([0, 0.5, 0.8]);
  }

  /** Adds a replicated command. If it has nothing to refer to, a command that makes it comes first. */
  append(type: string, tick: number, depth = 0): void {
    for (let attempt = 0; attempt < MAKER_DEPTH_MAX; attempt++) {
      const { command, missingKind } = this.tryToWrite('commands', type, tick);
      if (command) return void this.commands.push(command);
      const makers = this.slots.makersOf(missingKind as string);
      if (makers.length === 0 || depth >= MAKER_DEPTH_MAX) return;
      this.append(this.dice.pick(makers), tick, depth + 1);
    }
  }

  /** A command whose `ref` has nothing to name on this tick is not written. */
  tryToWrite(list: CommandList, type: string, tick: number) {
    const fresh: Label[] = [];
    let missingKind: string | undefined;
    let refs = 0;
    const source = (role: LabelRole, kind: string) => {
      if (role === 'fresh') {
        const label = this.newLabel(kind);
        fresh.push({ label, kind, tick });
        return label;
      }
      const label = ++refs > REFS_PER_COMMAND_MAX ? undefined : this.choose(kind, tick);
      if (label === undefined) missingKind = kind;
      // Stand-ins differ, or a filter that wants two distinct labels would never end.
      return label ?? `${kind}#${this.dice.fraction()}`;
    };
    const name = `${list}.${type}`;
    const arbitrary = (this.subject[list] as CommandTable)[type];
    this.aimed.begin(name);
    const args = withLabelSource(source, () =>
      this.dice.draw(arbitrary, name, this.bias, this.aimed.random),
    );
    if (missingKind !== undefined) return { missingKind };
    // A filter can draw a label and then discard it.
    const text = JSON.stringify(toTagged(args));
    const isKept = ({ label, kind }: Label) =>
      text.includes(JSON.stringify(label)) || !this.slots.showsLabels(list, type, kind);
    this.made.push(...fresh.filter(isKept));
    return { command: { tick, type, args } };
  }

  private choose(kind: string, tick: number): string | undefined {
    const known = this.made.filter((made) => made.kind === kind && made.tick <= tick);
    if (known.length === 0) return undefined;
    return this.dice.pick(this.dice.chance(this.recency) ? known.slice(-RECENT_LABELS) : known)
      .label;
  }

  private newLabel(kind: string): string {
    const number = (this.numbers.get(kind) ?? 0) + 1;
    this.numbers.set(kind, number);
    const label = `${kind}#${number}`;
    return this.slots.initial.get(kind)?.includes(label) ? this.newLabel(kind) : label;
  }
}
