import { POWER_HOOK } from '../differences/libm.js';

/** esbuild lowers `**` to a helper. The new one is on one line too, so the source map holds. */
export function redirectPower(code: string): string {
  return code.replace(
    /^var (__pow\d*) = Math\.pow;$/m,
    `var $1 = globalThis[Symbol.for('${POWER_HOOK}')] ?? ((base, exponent) => base ** exponent);`,
  );
}
