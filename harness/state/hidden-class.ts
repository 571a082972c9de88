// Asking an object whether it has symbol keys, getters or, on an array, named fields costs more than
// digesting it. V8 can tell at once that two objects were built alike, so one answer serves for all.
// In other engines `layouts.ts` asks each object, and gets the same answers.

/** The intrinsics are not a public interface, so they are used only in versions that were tried. */
const V8_TRIED = /^1[1-3]\./;
let isAsked = false;

/** True only if both have the same prototype and the same named properties, of the same sorts. */
export let areAlike: (first: object, second: object) => boolean = () => false;
/** A proxy, or an object that is kept as a hash table, is like no other, whatever `areAlike` says. */
export let isUnique: (object: object) => boolean = () => false;

/** Not done at import: once a flag is changed, Node compiles its own modules afresh. */
export function useHiddenClasses(): void {
  const { process } = globalThis;
  if (isAsked || !process?.getBuiltinModule || process.versions.bun) return;
  isAsked = true;
  if (!V8_TRIED.test(process.versions.v8)) return;
  process.getBuiltinModule('node:v8').setFlagsFromString('--allow-natives-syntax');
  const { isProxy } = process.getBuiltinModule('node:util').types;
  const hasFastProperties = new Function('object', 'return %HasFastProperties(object)');
  areAlike = new Function('first', 'second', 'return %HaveSameMap(first, second)') as never;
  // From V8 13 on, asking this of a proxy ends the process.
  isUnique = (object) => isProxy(object) || !hasFastProperties(object);
}

/** A plain object of the same hidden class that nobody else can change, if one can be built. */
export function replicaOf(object: object, names: string[]): object | undefined {
  const fields = names.map((name) => {
    const value = Reflect.get(object, name);
    // A field of another sort would change how the engine stores the game's own objects.
    if (typeof value !== 'number') return [name, null];
    return [name, Object.is(value | 0, value) ? 0 : 0.5];
  });
  // The hidden class depends on how many of the fields were in the literal, and how many came later.
  for (let count = fields.length; count >= 0; count--) {
    const literal = JSON.parse(JSON.stringify(Object.fromEntries(fields.slice(0, count))));
    const later = Object.getOwnPropertyDescriptors(Object.fromEntries(fields.slice(count)));
    const replica = Object.defineProperties(literal, later);
    if (areAlike(object, replica)) return replica;
  }
  return undefined;
}
