// Tells a field that only one version has from one that both have, and only one has set just now.
import { builtInName, isObject, isTypedArray } from '../state/built-ins.js';
import { FIELD_NAME } from '../state/contents.js';
import { openCopy } from '../state/copies.js';

/** A field, and the version that has it: 0 for the earlier one. */
interface OwnField {
  pattern: string;
  owner: number;
}

type Members = Map<string, unknown>;

/** No pattern that a person could read is longer. A linked list would give one for each link. */
const DEPTH_MAX = 24;

const hasNames = (value: object) => !Array.isArray(value) && !(value instanceof Set);

function membersOf(value: object): Members {
  if (value instanceof Map)
    return new Map([...value].map(([key, item], at) => [`${isObject(key) ? at : key}`, item]));
  return new Map(Object.entries(value instanceof Set ? [...value] : value));
}

/** What is known of the fields of two versions, from their sources and from states of their play. */
export class OwnFields {
  /** Whether some value has had the same place in both. */
  shareAValue = false;
  private readonly words: Map<string, number>[];
  /** For each version: pattern → the lists of names that objects there have had. */
  private readonly shapes = [0, 1].map(() => new Map<string, Map<string, string[]>>());

  /** @param sources The text of each version's code and data. */
  constructor(sources: readonly string[]) {
    this.words = sources.map((text) => {
      const counts = new Map<string, number>();
      for (const [word] of text.matchAll(/[A-Za-z_$][\w$]*/g))
        counts.set(word, (counts.get(word) ?? 0) + 1);
      return counts;
    });
  }

  /** Takes note of a copy of each version's state. */
  see(states: readonly unknown[]): void {
    const roots = states.map((state) => openCopy(state).root);
    for (const [version, shapes] of this.shapes.entries()) {
      for (const [path, [object]] of this.objectsOf([roots[version]])) {
        const [place, names] = [
          path.join('.'),
          hasNames(object) && this.namesOf(membersOf(object)),
        ];
        if (names) shapes.set(place, (shapes.get(place) ?? new Map()).set(`${names}`, names));
      }
    }
    for (const [, objects] of this.objectsOf(roots)) {
      const [own, other] = objects.map(membersOf);
      this.shareAValue ||= [...own].some(
        ([name, value]) => other.has(name) && (!isObject(value) || isTypedArray(value)),
      );
    }
  }

  /**
   * Why two states of one moment differ by their layout: in fields, and in the names of classes.
   *
   * @param isRestored A restore can lose a field, so then only a name that is new in the source counts.
   */
  compare(states: readonly unknown[], isRestored: boolean) {
    const copies = states.map(openCopy);
    const fields = new Map<string, OwnField>();
    let hasOwnClass = false;
    for (const [path, objects] of this.objectsOf(copies.map(({ root }) => root))) {
      const types = objects.map((object, version) => copies[version].classes.get(object));
      const names = types.map((type) => type?.text.split(' ')[0]);
      hasOwnClass ||=
        types[0]?.id !== types[1]?.id &&
        (names[0] === names[1] || names.some((name, at) => name && !this.count(1 - at, name)));
      const members = objects.map(membersOf);
      for (const owner of hasNames(objects[0]) ? [0, 1] : []) {
        const others = this.namesOf(members[1 - owner]);
        for (const name of this.namesOf(members[owner])) {
          const pattern = [...path, name].join('.');
          if (others.includes(name) || fields.has(pattern)) continue;
          if (this.isOwn(owner, path.join('.'), name, isRestored ? undefined : others))
            fields.set(pattern, { pattern, owner });
        }
      }
    }
    return { fields: [...fields.values()], hasOwnClass };
  }

  /** @param others The names of the object that lacks it. */
  private isOwn(owner: number, place: string, name: string, others: string[] | undefined): boolean {
    const [own, other] = [owner, 1 - owner].map((version) => this.shapes[version].get(place));
    const has = (shapes: typeof own) =>
      [...(shapes?.values() ?? [])].some((one) => one.includes(name));
    if (has(other)) return false;
    const [ownUses, otherUses] = [this.count(owner, name), this.count(1 - owner, name)];
    if (ownUses > 0 && otherUses === 0) return true;
    // Both spell the name. It is a field that comes and goes, unless its owner never does without.
    return others !== undefined && !own?.has(`${others}`) && (has(own) || ownUses > otherUses);
  }

  /** How often a version's source spells the rarest word of a name. */
  private count(version: number, name: string): number {
    const words = name.match(/[A-Za-z_$][\w$]*/g) ?? [''];
    return Math.min(...words.map((word) => this.words[version].get(word) ?? 0));
  }

  /** Keys that neither source spells are ids, which come and go. */
  private isName(key: string): boolean {
    return !/^\d|#\d+$/.test(key) && this.count(0, key) + this.count(1, key) > 0;
  }

  private namesOf(members: Members): string[] {
    return [...members.keys()].filter((key) => this.isName(key)).sort();
  }

  /** The objects that all of these states have at one place, nearest first, with its pattern. */
  private *objectsOf(roots: unknown[]): Generator<[string[], object[]]> {
    const queue: [string[], unknown[]][] = [[[], roots]];
    const seen = new Set<unknown>();
    for (const [path, values] of queue) {
      const [first] = values;
      const isAlike = (value: unknown): value is object =>
        isObject(value) &&
        !isTypedArray(value) &&
        builtInName(value) === builtInName(first as object);
      if (!values.every(isAlike) || seen.has(first) || path.length > DEPTH_MAX) continue;
      seen.add(first);
      yield [path, values];
      const members = values.map(membersOf);
      for (const [key, value] of members[0]) {
        const segment = FIELD_NAME.test(key) && this.isName(key) ? key : '*';
        if (isObject(value)) queue.push([[...path, segment], members.map((all) => all.get(key))]);
      }
    }
  }
}
