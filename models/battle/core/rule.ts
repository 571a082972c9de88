/** Any function that is called through `battle.rule`. Systems and commands always are. */
export type Rule = (...parameters: never[]) => unknown;

/** A feature's or a defect's change to one rule. */
export interface Replacement {
  readonly rule: Rule;
  wrap(previous: Rule): Rule;
}

/** Puts another function in a rule's place. `previous` is the rule as earlier features left it. */
export function replace<Replaced extends Rule>(
  rule: Replaced,
  wrap: (previous: Replaced) => NoInfer<Replaced>,
): Replacement {
  return { rule, wrap };
}

/** Calls a listener whenever a rule has run. */
export function after<Parameters extends unknown[]>(
  rule: (...parameters: Parameters) => void,
  listener: (...parameters: NoInfer<Parameters>) => void,
): Replacement {
  return replace(rule, (previous) => (...parameters) => {
    previous(...parameters);
    listener(...parameters);
  });
}
