type BuiltIn = (this: unknown, ...args: unknown[]) => unknown;
type Shim = (real: BuiltIn, self: unknown, args: unknown[]) => unknown;

/** Replaces a method, where this engine has it. */
export function replaceMethod(owner: object, name: string, shim: Shim): void {
  const real: BuiltIn | undefined = Reflect.get(owner, name);
  if (!real) return;
  const { method } = {
    method(...args: unknown[]) {
      return shim(real, this, args);
    },
  };
  setMember(owner, name, disguise(method, real));
}

/** Gives a shim the name, length and own members of the function that it replaces. */
export function disguise(shim: object, real: { name: string; length: number }): object {
  Object.defineProperties(shim, { name: { value: real.name }, length: { value: real.length } });
  return Object.assign(shim, real);
}

/**
 * Changes the arguments that a class gets, with or without `new`. Its instances stay real ones,
 * so subclasses, `instanceof` and structured cloning work as before.
 */
export function replaceConstructor(
  owner: object,
  name: string,
  adapt: (args: unknown[]) => unknown[],
  call = (real: BuiltIn, self: unknown, args: unknown[]) => real.apply(self, adapt(args)),
): void {
  const real: BuiltIn | undefined = Reflect.get(owner, name);
  if (!real) return;
  const proxy: BuiltIn = new Proxy(real, {
    apply: call,
    construct: (_, args, target) =>
      Reflect.construct(real, adapt(args), target === proxy ? real : target),
  });
  setMember(real.prototype, 'constructor', proxy);
  setMember(owner, name, proxy);
}

export function setMember(owner: object, name: PropertyKey, value: unknown): void {
  Object.defineProperty(owner, name, { value, writable: true, configurable: true });
}
