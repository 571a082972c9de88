// Which build a peer runs under its differences, and what becomes of one that cannot be had.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILD_DIFFERENCES } from '../../contract/differences.js';
import type { RuntimeLink } from '../../contract/driver-link.js';
import { InputError } from '../../plumbing/input-error.js';
import { cached, cacheFolder, digestOf } from './build-cache.js';
import { isReadyMade, leaseProgram, locate, type NativeProgram } from './start-program.js';

/**
 * As integers these are large, negative and a true `bool`, so that no clamp hides them all. As floats
 * they are ordinary numbers, but for the last. They are odd, with no small factor for `%` to find.
 */
const FILLS = [0x47, 0xc5, 0x01];

/** The heart of an error, on one line, to follow "since". */
function clauseOf({ message }: Error): string {
  const [first, ...rest] = message.split('\n');
  const cause = rest.find((line) => /\berror\b|cannot find/.test(line)) ?? rest.at(-1);
  const start = first.replace(/^The /, 'the ').replace(/[.:]$/, '');
  return cause === undefined ? start : `${start} (${cause.trim()})`;
}

/** Starts the widest of the peer's builds that works, or else the usual one. */
export async function leaseChosenBuild(native: NativeProgram, seed: number, link: RuntimeLink) {
  const { program, runner = [] } = native;
  const builds = BUILD_DIFFERENCES.filter((build) => link.differences.includes(build));
  if (builds.length === 0) return leaseProgram(native, {}, link);
  if (isReadyMade(program) || runner.length > 0) {
    const names = BUILD_DIFFERENCES.join(', ');
    link.noteLimit(`Not tested, since they need sources and no runner: ${names}.`, builds);
    return leaseProgram(native, {}, link);
  }
  const usual = await locate(program, undefined, link);

  for (let build = builds.pop(); build !== undefined; build = builds.pop()) {
    // The peers of one run share what failed. The next run tries again, since a tool may be new.
    const lack = `${digestOf([usual.path, build, process.ppid, process.env.PATH])}.lack`;
    if (!existsSync(join(cacheFolder(), lack))) {
      try {
        const fill = build === 'unset-locals' ? FILLS[seed % FILLS.length] : undefined;
        const started = await leaseProgram(native, { build, fill }, link);
        for (const used of [...builds, build]) link.noteUse(used, used);
        return started;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        await link.waitFor(cached(lack, (path) => writeFileSync(path, clauseOf(error))));
      }
    }
    const cause = readFileSync(join(cacheFolder(), lack), 'utf8');
    link.noteLimit(`Not tested in ${usual.name}, since ${cause}: ${build}.`, [build]);
  }
  return leaseProgram(native, {}, link);
}
