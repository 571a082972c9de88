// Generators that commands share. Small whole numbers make ties and coincidences common.
import * as fc from 'fast-check';

type Model<Values> = { [Key in keyof Values]: fc.Arbitrary<Values[Key]> };

/** The values that a table of generators gives. */
export type Generated<Table> = {
  [Key in keyof Table]: Table[Key] extends fc.Arbitrary<infer Value> ? Value : never;
};

/** Metres from the middle of the field, along one axis. */
export const coordinate = fc.oneof(
  fc.integer({ min: -3, max: 3 }),
  fc.integer({ min: -12, max: 12 }),
);

export const point = fc.record({ x: coordinate, y: coordinate }, { noNullPrototype: true });

/** The number in a label such as `agent#3`, which entities keep as their `LockstepNetID`. */
export function netIdOf(label: string): number {
  return Number(label.slice(label.lastIndexOf('#') + 1)) | 0;
}

class WithOverrides<Args> extends fc.Arbitrary<Args> {
  private readonly record: fc.Arbitrary<unknown>;

  constructor(
    private readonly required: Model<Record<string, unknown>>,
    private readonly optional: Model<Record<string, unknown>>,
  ) {
    super();
    const constraints = { requiredKeys: Object.keys(required), noNullPrototype: true };
    this.record = fc.record({ ...required, ...optional }, constraints);
  }

  generate(random: fc.Random, bias: number | undefined): fc.Value<Args> {
    const oneIn = random.nextInt(2, 8);
    const chosen = Object.entries(this.optional).filter(() => random.nextInt(1, oneIn) === 1);
    const entries = [...Object.entries(this.required), ...chosen].map(([key, arbitrary]) => [
      key,
      arbitrary.generate(random, bias).value,
    ]);
    return new fc.Value(Object.fromEntries(entries), undefined);
  }

  canShrinkWithoutContext(value: unknown): value is Args {
    return this.record.canShrinkWithoutContext(value);
  }

  shrink(value: Args, context: unknown): ReturnType<fc.Arbitrary<Args>['shrink']> {
    return (this.record as fc.Arbitrary<Args>).shrink(value, context);
  }
}

/**
 * Arguments with a few of many optional members. Shrinking drops those that a failure does not
 * need. `fc.record` alone would set most of them, and leave the defaults untested.
 */
export function withOverrides<Required, Optional>(
  required: Model<Required>,
  optional: Model<Optional>,
): fc.Arbitrary<Required & Partial<Optional>> {
  return new WithOverrides(required, optional);
}
