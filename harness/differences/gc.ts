// Both peers hold whatever the subject refers to weakly, so nothing goes by chance. A collection
// lets go, has the engine collect, and holds again what is left: so only the unreachable is lost.
import {
  type DifferenceDefinition,
  type Hooks,
  replaceMethod,
  type ShimContext,
  scramble,
  watchInstances,
} from './shim.js';

/** Every match collects before this tick, so that a failure can shrink to two ticks. */
const FIRST_TICK = 2;
/** Later collections come ever more rarely: about two more in 100 ticks. */
const RARITY = 2;
/** Both peers collect between matches now and then, or they would run out of memory. */
const MATCHES_HELD_MAX = 16;
const HELD_MAX = 50_000;
/** More than any two matches have, so that a replay skips none. */
const FRUITLESS_MAX = 16;

interface Finalizer {
  /** Undefined during a collection. */
  target: object | undefined;
  registry: object;
  heldValue: unknown;
}

const isWeak = (value: unknown) =>
  Object(value) === value || (typeof value === 'symbol' && Symbol.keyFor(value) === undefined);

function installGc({ differs, isOn, moment, loop, log, note, node }: ShimContext): Hooks {
  if (node?.workerThreads.isMainThread === false) {
    const doubt = 'A worker makes a WeakRef, where gc cannot reach.';
    watchInstances(globalThis, 'WeakRef', () => differs && log.doubt(doubt));
    return {};
  }
  const RealWeakRef = WeakRef;
  const { deref } = WeakRef.prototype;
  const held = new Set<object>();
  const finalizers = new Set<Finalizer>();
  const byToken = new WeakMap<object, Finalizer[]>();
  const callbacks = new WeakMap<object, (heldValue: unknown) => void>();
  let matchesHeld = 0;
  // A collection costs as much as many ticks, and a game that frees all of its objects by hand, as
  // one on WebAssembly does, has nothing to collect. It is spared them while the number of its
  // objects stays the same: one that it forgets to free adds to that number.
  let fruitless = { collections: 0, objects: 0 };
  let hasFound = false;
  const count = () => held.size + finalizers.size;
  const isTidy = () =>
    !hasFound &&
    held.size === 0 &&
    fruitless.collections >= FRUITLESS_MAX &&
    fruitless.objects === count();

  watchInstances(globalThis, 'WeakRef', (_, [target]) => held.add(target as object));
  replaceMethod(WeakRef.prototype, 'deref', (real, self) => {
    const target = real.call(self);
    if (target === undefined) note('WeakRef.deref');
    return target;
  });

  watchInstances(globalThis, 'FinalizationRegistry', (registry: object, [callback]) =>
    callbacks.set(registry, callback as () => void),
  );
  // Bindings to WebAssembly call these two for every object, so the real ones see only bad arguments.
  const { prototype } = FinalizationRegistry;
  replaceMethod(prototype, 'register', (real, self, args) => {
    const [target, heldValue, token] = args as [object, unknown, object?];
    const isValid =
      isWeak(target) && target !== heldValue && (token === undefined || isWeak(token));
    if (!isValid) return real.apply(self, args);
    note('FinalizationRegistry.register');
    const finalizer = { target, registry: self as object, heldValue };
    finalizers.add(finalizer);
    if (token) byToken.set(token, [...(byToken.get(token) ?? []), finalizer]);
  });
  replaceMethod(prototype, 'unregister', (real, self, args) => {
    const token = args[0] as object;
    const known = byToken.get(token);
    if (!known) return real.apply(self, args);
    const others = known.filter(({ registry }) => registry !== self);
    if (others.length > 0) byToken.set(token, others);
    else byToken.delete(token);
    return known.filter((one) => one.registry === self && finalizers.delete(one)).length > 0;
  });

  const collectGarbage = node?.collectGarbage ?? Reflect.get(globalThis, 'gc');

  /** In a function of its own, so that no variable of a waiting one keeps a target alive. */
  function letGo() {
    const references = Array.from(held, (target) => new RealWeakRef(target));
    held.clear();
    const watched = Array.from(finalizers, (finalizer) => {
      const reference = new RealWeakRef(finalizer.target as object);
      finalizer.target = undefined;
      return { finalizer, reference };
    });
    return { references, watched };
  }

  const collect = () =>
    loop.alone(async () => {
      const objects = count();
      const collections = objects === fruitless.objects ? fruitless.collections + 1 : 1;
      fruitless = { collections, objects };
      const { references, watched } = letGo();
      // A target is safe until the end of the turn in which it was last named.
      await loop.host.nextTurn();
      collectGarbage?.();
      for (const reference of references) {
        const target = deref.call(reference);
        if (target !== undefined) held.add(target);
      }
      for (const { finalizer, reference } of watched) finalizer.target = deref.call(reference);
      for (const { finalizer } of watched) {
        if (finalizer.target !== undefined || !finalizers.delete(finalizer)) continue;
        hasFound = true;
        callbacks.get(finalizer.registry)?.(finalizer.heldValue);
      }
      await loop.host.nextTurn();
    });

  const isPlanned = (tick: number) =>
    tick === FIRST_TICK ||
    (tick > FIRST_TICK && scramble(scramble(moment.seed) + tick) % (RARITY * tick) === 0);

  return {
    startImport() {
      held.clear();
      finalizers.clear();
      matchesHeld = fruitless.collections = 0;
      hasFound = false;
    },
    beforeTick: (tick) =>
      isOn() && count() > 0 && collectGarbage && isPlanned(tick) && !isTidy() ? collect : undefined,
    afterMatch() {
      if (count() === 0) return undefined;
      return ++matchesHeld % MATCHES_HELD_MAX === 0 || count() > HELD_MAX ? collect : undefined;
    },
  };
}

export const gc: DifferenceDefinition = {
  remedy:
    'Let no rule depend on whether a weak reference is still alive: hold it strongly, or make rebuilding it free of effects.',
  remedyFor: ({ builtIn }) =>
    builtIn.startsWith('Finalization')
      ? 'Release it with an explicit call in a rule; let a finalizer free only what no rule reads.'
      : undefined,
  install: installGc,
};
