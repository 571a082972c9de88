// The differences in how a native program is built. drivers/native/toolchains.ts makes the builds.
import {
  BUILD_DIFFERENCES,
  type BuildDifference,
  isBuildDifference,
  isProcessDifference,
} from '../contract/differences.js';

interface BuildDefinition {
  remedy: string;
  /** What must be on the PATH to replay a case that needs it. */
  programs: readonly string[];
}

export const BUILD_TABLE: Record<BuildDifference, BuildDefinition> = {
  'debug-build': {
    remedy:
      'Remove what an optimiser may change: uninitialised variables, signed overflow, type punning, shifts past the width, -ffast-math.',
    programs: [],
  },
  'unset-locals': {
    remedy: 'Initialise every local variable, on every path, before it is read.',
    programs: [],
  },
  'other-compiler': {
    remedy:
      'Give each call with an effect, such as a random draw, a statement of its own: compilers order arguments and operands differently. Else look for undefined behaviour.',
    programs: ['g++', 'clang++'],
  },
  'other-library': {
    remedy:
      'Break ties in std::sort and heaps, write your own shuffle, hash and distributions, and never follow the order of an unordered container.',
    programs: ['clang++'],
  },
  '32-bit-build': {
    remedy:
      'Use int32_t, uint64_t and their kin in place of long, size_t and pointers. On Windows, long has 32 bits too.',
    programs: ['i686-linux-gnu-g++'],
  },
  'arm-build': {
    remedy:
      'Clamp a float before you cast it to an integer, and build every peer with -ffp-contract=off -fsigned-char.',
    programs: ['aarch64-linux-gnu-g++', 'qemu-aarch64'],
  },
};

/** A peer runs one build at a time. Of two in a turn, the later includes the earlier, or gives way to it. */
const TURNS: readonly (readonly BuildDifference[])[] = [
  ['debug-build', 'unset-locals'],
  ['other-compiler', 'other-library'],
  ['arm-build'],
  ['32-bit-build'],
];

export const withoutBuilds = (differences: readonly string[]) =>
  differences.filter((difference) => !isBuildDifference(difference));

/** The builds among a run's differences, as sets that can be played at once. */
export const turnsOf = (differences: readonly string[]) =>
  TURNS.map((turn) => turn.filter((build) => differences.includes(build))).filter(
    (turn) => turn.length > 0,
  );

/** Further calls move a program's addresses and its place in `rand`, without being the cause. */
const FURTHER_CALLS = ['history', 'frames', 'local-commands'];

/**
 * Sets of differences to try in place of those with which a native program failed, the best
 * explanation first. Another build changes much at once, even the maths library.
 */
export function narrowerCauses(failed: readonly string[], ofRun: readonly string[]): string[][] {
  const widest = BUILD_DIFFERENCES.findLastIndex((build) => failed.includes(build));
  if (widest < 0 && !FURTHER_CALLS.some((name) => failed.includes(name))) return [];
  const machine = ofRun.filter(isProcessDifference);
  const others = withoutBuilds(failed);
  const builds = BUILD_DIFFERENCES.slice(0, widest + 1)
    .filter((build) => ofRun.includes(build) || failed.includes(build))
    .map((build) => [...others, build]);
  const ofMachine = [machine.filter((name) => name === 'memory'), machine];
  return [...ofMachine.filter((set) => set.length > 0), ...(widest < 0 ? [] : [others, ...builds])];
}

export const programsFor = (differences: readonly string[]) =>
  differences.filter(isBuildDifference).flatMap((build) => BUILD_TABLE[build].programs);
