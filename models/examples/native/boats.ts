import * as fc from 'fast-check';
import { defineSubject, fresh, ref } from 'lockcheck';
import { nativeSimulation } from 'lockcheck/native';
import { compile } from './compile.js';

const source = new URL('boats.cpp', import.meta.url);
const build = (...flags: string[]) => compile(source, ['-std=c++17', '-O2', ...flags]);

// Built at import, as a compiler may outlast the time that a call gets. A failure waits for
// `create`, so that the module loads on a machine with no compiler.
const [plain, fused] = await Promise.allSettled([
  build('-ffp-contract=off'),
  build('-ffp-contract=fast', '-mfma'),
]);

export default defineSubject({
  name: 'boats',
  requires: ['g++'],
  // Not `fma`: run with `--differences fma` to see the two builds part.
  differences: ['ftz', 'daz', 'history'],
  probes: ['roll-subnormal', 'roll-flushed'],
  ticks: 100,
  runs: 40,
  commands: {
    launch: fc.record({ boat: fresh('boat'), position: fc.integer({ min: -20, max: 20 }) }),
    row: fc.record({ boat: ref('boat'), effort: fc.integer({ min: -50, max: 50 }) }),
    rock: fc.record({
      boat: ref('boat'),
      angle: fc.float({ min: 2 ** -126, max: 1, noNaN: true }),
    }),
    sink: fc.record({ boat: ref('boat') }),
  },
  create(peer) {
    const { fma, ftz, daz } = peer.fp.mode;
    const built = fma ? fused : plain;
    if (built.status === 'rejected') {
      throw Object.assign(new Error(`Cannot build boats.cpp: ${built.reason.message}`), {
        name: 'InputError',
      });
    }
    const args = [...(ftz ? ['--ftz'] : []), ...(daz ? ['--daz'] : [])];
    return nativeSimulation(peer, { program: built.value, args });
  },
});
