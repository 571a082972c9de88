import * as fc from 'fast-check';
import { defineSubject, fresh, ref } from 'lockcheck';
import { nativeSimulation } from 'lockcheck/native';

export const sources = [new URL('boats.cpp', import.meta.url)];

export default defineSubject({
  name: 'boats',
  requires: ['g++'],
  ticks: 100,
  runs: 40,
  commands: {
    launch: fc.record({ boat: fresh('boat'), position: fc.integer({ min: -2, max: 2 }) }),
    row: fc.record({ boat: ref('boat'), effort: fc.integer({ min: -50, max: 50 }) }),
    rock: fc.record({
      boat: ref('boat'),
      angle: fc.float({ min: 2 ** -126, max: 1, noNaN: true }),
    }),
    sink: fc.record({ boat: ref('boat') }),
    judge: fc.record({}),
  },
  create(peer) {
    // `fma` is off by default. Run with `--differences fma` to see these two builds part.
    const flags = peer.fp.mode.fma ? ['-ffp-contract=fast', '-mfma'] : ['-ffp-contract=off'];
    return nativeSimulation(peer, { program: { compiler: 'g++', sources, flags } });
  },
});
