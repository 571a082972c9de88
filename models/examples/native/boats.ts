import * as fc from 'fast-check';
import { defineSubject, fresh, ref } from 'lockcheck';
import { nativeSimulation } from 'lockcheck/native';

const sources = [new URL('boats.cpp', import.meta.url)];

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
  defects: {
    contraction: 'It lacks -ffp-contract=off, so the build for ARM fuses a multiply and an add.',
    'sort-ties': 'Boats that are level are ranked by std::sort.',
    uninitialised: 'The third prize is never set.',
    'argument-order': 'Two lanes are drawn in one list of arguments.',
  },
  create(peer) {
    const usual = peer.defect === 'contraction' ? [] : ['-ffp-contract=off'];
    // `fma` is off by default. Run with `--differences fma` to see these two builds part.
    const flags = peer.fp.mode.fma ? ['-ffp-contract=fast', '-mfma'] : usual;
    return nativeSimulation(peer, { program: { compiler: 'g++', sources, flags } });
  },
});
