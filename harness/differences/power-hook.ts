/** `Symbol.for` this is the global through which a bundle's `**` reaches the `libm` shim. */
export const POWER_HOOK = 'lockcheck.power';
