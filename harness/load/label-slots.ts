import { Dice } from '../contract/dice.js';
import { type LabelRole, withLabelSource } from '../contract/labels.js';
import { mapLeaves } from '../contract/map-leaves.js';
import type { MatchScript, Scenario, TimedCommand } from '../contract/scenario.js';
import type { Command } from '../contract/simulation.js';
import type { CommandList, Subject } from '../contract/subject.js';
import { COMMAND_LISTS } from '../contract/subject.js';
import { InputError } from '../plumbing/input-error.js';

interface Slot {
  roles: Set<LabelRole>;
  kinds: Set<string>;
  /** Other strings were seen here too. */
  isMixed: boolean;
}

interface Mention {
  label: string;
  /** `either` where one place in the arguments can hold a new label or an old one. */
  role: LabelRole | 'either';
  /** Undefined for a string that is no label of the kind that belongs here. */
  kind: string | undefined;
  /** A kind that belongs here. */
  slotKind: string;
}

const SAMPLES = 120;
/** Sampled labels are numbered from here, clear of any that a subject spells out. */
const FIRST_SAMPLE_NUMBER = 7001;

/** Where each command's arguments hold labels. Arbitraries are opaque, so sampling finds out. */
export class LabelSlots {
  readonly initial: ReadonlyMap<string, readonly string[]>;
  private readonly slots = new Map<string, Map<string, Slot>>();
  /** Kind → the commands that make it. */
  private readonly makers = new Map<string, Set<string>>();
  private readonly kindsNamed = new Set<string>();

  constructor(private readonly subject: Subject) {
    this.initial = new Map(Object.entries(subject.labels ?? {}));
    for (const list of COMMAND_LISTS) {
      // The game itself says what legal commands may name.
      if (list === 'commands' && subject.legalCommands) continue;
      for (const type of Object.keys(subject[list] ?? {})) this.sample(list, type);
    }
  }

  /** The replicated commands that can make a label of this kind. */
  makersOf(kind: string): string[] {
    return [...(this.makers.get(kind) ?? [])];
  }

  /** Kinds that some `ref` wants and nothing supplies, so that its command is never generated. */
  get unmadeKinds(): string[] {
    return [...this.kindsNamed].filter(
      (kind) => !this.makers.has(kind) && !this.initial.get(kind)?.length,
    );
  }

  /** Whether a case shows which labels of this kind its commands make. */
  showsMaking(kind: string): boolean {
    return this.makersOf(kind).every((type) => this.showsLabels('commands', type, kind));
  }

  /** False where the command maps its labels of this kind to something else, such as numbers. */
  showsLabels(list: CommandList, type: string, kind: string): boolean {
    return [...this.slotsOf(list, type).values()].some(({ kinds }) => kinds.has(kind));
  }

  mentions(list: CommandList, { type, args }: Command): Mention[] {
    const mentions: Mention[] = [];
    this.replace(list, { type, args }, (mention) => {
      mentions.push(mention);
      return mention.label;
    });
    return mentions;
  }

  /** The command's arguments, with each label replaced. */
  replace(
    list: CommandList,
    { type, args }: Command,
    rename: (mention: Mention) => string,
  ): unknown {
    const slots = this.slotsOf(list, type);
    if (slots.size === 0) return args;
    return mapLeaves(args, (label, path) => {
      const slot = slots.get(path);
      if (slot === undefined || typeof label !== 'string') return label;
      const kind = [...slot.kinds].find((candidate) => this.isOfKind(label, candidate));
      if (kind === undefined && slot.isMixed) return label;
      const [slotKind] = slot.kinds;
      return rename({
        label,
        kind,
        slotKind,
        role: slot.roles.size > 1 ? 'either' : [...slot.roles][0],
      });
    });
  }

  private isOfKind(label: string, kind: string): boolean {
    return label.startsWith(`${kind}#`) || (this.initial.get(kind)?.includes(label) ?? false);
  }

  private slotsOf(list: CommandList, type: string): Map<string, Slot> {
    return this.slots.get(`${list}.${type}`) ?? new Map();
  }

  private sample(list: CommandList, type: string): void {
    const name = `${list}.${type}`;
    const arbitrary = (this.subject[list] as Subject['commands'])[type];
    const dice = new Dice(name);
    const slots = new Map<string, Slot>();
    const handedOut = new Map<string, { role: LabelRole; kind: string }>();
    const source = (role: LabelRole, kind: string) => {
      if (role === 'fresh' && list !== 'commands') {
        throw new InputError('uses fresh(), which only replicated commands may');
      }
      if (role === 'ref') this.kindsNamed.add(kind);
      else this.makers.set(kind, (this.makers.get(kind) ?? new Set<string>()).add(type));
      const label = `${kind}#${FIRST_SAMPLE_NUMBER + handedOut.size}`;
      handedOut.set(label, { role, kind });
      return label;
    };
    const note = (leaf: unknown, path: string) => {
      if (typeof leaf !== 'string') return leaf;
      const slot = slots.get(path) ?? { roles: new Set(), kinds: new Set(), isMixed: false };
      slots.set(path, slot);
      const label = handedOut.get(leaf);
      if (label === undefined) {
        slot.isMixed = true;
      } else {
        slot.kinds.add(label.kind);
        slot.roles.add(label.role);
      }
      return leaf;
    };
    for (let count = 0; count < SAMPLES; count++) {
      mapLeaves(
        withLabelSource(source, () => dice.draw(arbitrary, name)),
        note,
      );
    }
    this.slots.set(name, new Map([...slots].filter(([, slot]) => slot.kinds.size > 0)));
  }
}

/**
 * The commands that name something which no earlier command makes, with that label. What such a
 * command would make counts as not made.
 */
export function danglingLabels(
  script: MatchScript & Partial<Pick<Scenario, CommandList>>,
  slots: LabelSlots,
): Map<TimedCommand, string> {
  const madeOnTick = new Map([...slots.initial.values()].flat().map((label) => [label, 0]));
  const dangling = new Map<TimedCommand, string>();
  for (const list of COMMAND_LISTS) {
    for (const command of script[list] ?? []) {
      const mentions = slots.mentions(list, command);
      const isMade = (label: string) => (madeOnTick.get(label) ?? Infinity) <= command.tick;
      const unknown = mentions.find(
        ({ label, role, kind }) =>
          kind === undefined || (role === 'ref' && slots.showsMaking(kind) && !isMade(label)),
      );
      if (unknown) dangling.set(command, unknown.label);
      else
        for (const { label } of mentions) if (!isMade(label)) madeOnTick.set(label, command.tick);
    }
  }
  return dangling;
}
