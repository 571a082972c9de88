// The search measures its work in branches taken. These built-ins loop with no branch of the
// subject's, and in many games they are most of a tick.

const sizeOf = (value: unknown) => (value as { length?: number } | undefined)?.length ?? 0;

/** In the units of the explorer's `WORK`. */
const COSTS: [owner: object, name: string, cost: (result: unknown, given: unknown) => number][] = [
  [Object, 'keys', (result) => 5 * sizeOf(result)],
  [Object, 'values', (result) => 15 * sizeOf(result)],
  [Object, 'entries', (result) => 25 * sizeOf(result)],
  [JSON, 'stringify', (result) => sizeOf(result)],
  [JSON, 'parse', (_, given) => sizeOf(given)],
  [globalThis, 'structuredClone', () => 1000],
];

let work = 0;

for (const [owner, name, cost] of COSTS) {
  const original = Reflect.get(owner, name);
  Reflect.set(owner, name, (...given: unknown[]) => {
    const result = original(...given);
    work += cost(result, given[0]);
    return result;
  });
}

/** The work of those built-ins since this was last called. */
export function takeBuiltInWork(): number {
  const taken = work;
  work = 0;
  return taken;
}
