// The boats again, with other builds on the second peer.
import { defineSubject, type Peer } from 'lockcheck';
import { type NativeProgram, nativeSimulation } from 'lockcheck/native';
import boats, { sources } from './boats.js';

function buildFor({ differences, defect }: Peer): NativeProgram {
  const build = (compiler: string, ...flags: string[]) => ({
    compiler,
    sources,
    flags: ['-Wall', '-Wextra', '-Wpedantic', '-Werror', ...flags],
  });
  if (differences.has('arm')) {
    const contraction = defect === 'contraction' ? [] : ['-ffp-contract=off'];
    const program = build('aarch64-linux-gnu-g++', '-static', ...contraction);
    return { program, runner: ['qemu-aarch64'] };
  }
  if (differences.has('libcxx')) {
    return { program: build('clang++', '-stdlib=libc++', '-ffp-contract=off') };
  }
  const stack = differences.has('stack-pattern') ? 'pattern' : 'zero';
  return { program: build('g++', `-ftrivial-auto-var-init=${stack}`, '-ffp-contract=off') };
}

export default defineSubject({
  ...boats,
  name: 'boat-builds',
  requires: ['g++', 'clang++', 'aarch64-linux-gnu-g++', 'qemu-aarch64'],
  ownDifferences: {
    arm: 'The second peer runs a build for ARM.',
    libcxx: 'The second peer is built by Clang, with libc++.',
    'stack-pattern': "The second peer's local variables start as a pattern, and not as zero.",
  },
  defects: {
    contraction: 'The ARM build lacks -ffp-contract=off, so it fuses a multiply and an add.',
    'sort-ties': 'Boats that are level are ranked by std::sort.',
    uninitialised: 'The third prize is never set.',
  },
  create: (peer) => nativeSimulation(peer, buildFor(peer)),
});
