// Gives each class an id that stays when the class, its file or the checkout moves: its name.
import { basename } from 'node:path';
import { textIfAny } from '../plumbing/files.js';
import type { Declaration } from '../state/declarations.js';
import type { Origin } from './script.js';
import { ScriptEdits } from './script-edits.js';

/** A class, or a constructor function, where the bundle has it. */
export interface FoundClass {
  /** Of its body, or of a constructor function's name. */
  origin: Origin;
  /** Known only for a constructor function, since the bundler moves and changes those of classes. */
  name?: string;
  methods: string[];
}

export type ClassTable = Record<string, Pick<Declaration, 'id' | 'place' | 'isOwn'>>;

/** Enough for a class's head, and for the start of its body to tell it from a namesake. */
const TEXT_LENGTH = 400;
const HEAD = /(?:([\w$]+)\s*[=:]\s*)?\bclass\b\s*(?!extends\b)([\w$]*)/g;

/** What the inserted code knows a class by. */
export const keyOfOrigin = ({ file, line, column }: Origin) => `${file}:${line}:${column}`;

const compare = (first: string, second: string) => Number(first > second) - Number(first < second);

export function classTableOf(found: FoundClass[]): ClassTable {
  const sources = new Map<string, ScriptEdits>();
  const classes = found.map(({ origin, name, methods }) => {
    const { file, line, column } = origin;
    const source = sources.get(file) ?? new ScriptEdits(textIfAny(file));
    sources.set(file, source);
    const offset = (source.lineStarts[line - 1] ?? 0) + column;
    const head = [
      ...source.text.slice(Math.max(offset - TEXT_LENGTH, 0), offset).matchAll(HEAD),
    ].at(-1);
    const text = source.text.slice(offset, offset + 4 * TEXT_LENGTH).replace(/\s/g, '');
    // What a dependency calls its classes must not change the ids of the game's.
    const fullName =
      (name ?? (head?.[2] || head?.[1] || '')) +
      (origin.author === 'own' ? '' : ' of a dependency');
    return {
      origin,
      name: fullName,
      traits: `${methods.toSorted()}\n${text.slice(0, TEXT_LENGTH)}`,
    };
  });
  // Namesakes are numbered by what they hold. Only those that are written alike stay in the bundle's order.
  classes.sort((a, b) => compare(a.traits, b.traits));
  const counts = new Map<string, number>();
  const table: ClassTable = {};
  for (const { origin, name } of classes) {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    table[keyOfOrigin(origin)] = {
      id: count > 1 ? `${name} ${count}` : name,
      place: `${basename(origin.file)}:${origin.line}`,
      isOwn: origin.author === 'own',
    };
  }
  return table;
}
