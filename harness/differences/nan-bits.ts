import type { DifferenceDefinition, ShimContext } from './shim.js';

/** What x86 computes. */
const FIRST_NAN = 0xfff8_0000_0000_0000n;
/** The sign that ARM gives, and a payload that survives rounding to 32 bits. */
const OTHER_NAN = 0x7ff8_0000_2000_0000n;

/** The bundle passes its arithmetic through this. A `NaN` that is written as such keeps its bits. */
function installNanBits({ isOn, note, bundleHooks }: ShimContext): undefined {
  const cells = new Float64Array(BigUint64Array.of(FIRST_NAN, OTHER_NAN).buffer);
  const computedNan = () => {
    note('NaN');
    return cells[+isOn()];
  };
  const isNan = Number.isNaN;
  bundleHooks.computed = (value) => (isNan(value) ? +computedNan() : value);
}

export const nanBits: DifferenceDefinition = {
  remedy: 'Guard the operation that makes the NaN; never read the sign or bits of one.',
  install: installNanBits,
};
