import * as fc from 'fast-check';

export type LabelRole = 'fresh' | 'ref';

/** Supplies labels while a scenario is being generated. */
export type LabelSource = (role: LabelRole, kind: string) => string;

// A subject is bundled with its own copy of this module, so the two copies meet on a global.
const SOURCE = Symbol.for('lockcheck.labelSource');
const shared = globalThis as { [SOURCE]?: LabelSource };

export function withLabelSource<T>(source: LabelSource, generate: () => T): T {
  shared[SOURCE] = source;
  try {
    return generate();
  } finally {
    shared[SOURCE] = undefined;
  }
}

class LabelArbitrary extends fc.Arbitrary<string> {
  constructor(
    private readonly role: LabelRole,
    private readonly kind: string,
  ) {
    super();
  }

  generate(random: fc.Random): fc.Value<string> {
    // With no scenario around it, as in a test's own `fc.sample`, any label of the kind will do.
    const label = shared[SOURCE]?.(this.role, this.kind) ?? `${this.kind}#${random.nextInt(1, 8)}`;
    return new fc.Value(label, undefined);
  }

  canShrinkWithoutContext(value: unknown): value is string {
    return typeof value === 'string';
  }

  // Labels tie commands together, so the shrinker changes them across a whole scenario instead.
  shrink(): ReturnType<fc.Arbitrary<string>['shrink']> {
    return fc.constant('').shrink('', undefined);
  }
}

/** A new label, such as `"unit#3"`. */
export function fresh(kind: string): fc.Arbitrary<string> {
  return new LabelArbitrary('fresh', kind);
}

/** A label that an earlier command made. What it names may have died since. */
export function ref(kind: string): fc.Arbitrary<string> {
  return new LabelArbitrary('ref', kind);
}
