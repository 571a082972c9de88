// Tells lockcheck which commands players can send, and which program plays them.
import * as fc from 'fast-check';
import { defineSubject, fresh, ref } from 'lockcheck';
import { nativeSimulation } from 'lockcheck/native';

const place = fc.integer({ min: -50, max: 50 });

export default defineSubject({
  name: 'game',
  requires: ['c++'],
  commands: {
    // `fresh` makes a new label, such as "unit#3", and `ref` names one that was made earlier.
    spawn: fc.record({ id: fresh('unit'), x: place }),
    move: fc.record({ id: ref('unit'), goal: place }),
    attack: fc.record({ id: ref('unit') }),
  },
  create: (peer) =>
    nativeSimulation(peer, {
      // lockcheck compiles this when it has changed. If you have a build system, name what it makes:
      // program: new URL('../build/program', import.meta.url)
      program: {
        sources: [new URL('program.cpp', import.meta.url)],
        flags: ['-ffp-contract=off'],
      },
    }),
});
