// The harness's side of the library in preload/, which gives a program its peer's differences.
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Difference } from '../../contract/differences.js';
import type { RuntimeLink } from '../../contract/driver-link.js';
import { cached, cacheFolder, runTool } from './build-cache.js';
import { compile } from './compile.js';
import type { Target } from './toolchains.js';

/** In the order of `enum Difference` in preload/preload.h. */
const PRELOADED = [
  'libm',
  'random',
  'clock',
  'sort',
  'locale',
  'timezone',
  'directory-order',
  'memory',
  'threads',
  'ftz',
  'daz',
] as const;

const SOURCES = ['report', 'libm', 'random', 'clock', 'memory', 'system'].map((name) =>
  fileURLToPath(new URL(`preload/${name}.c`, import.meta.url)),
);
export const LIBRARY_FLAGS = ['-O2', '-shared', '-fPIC', '-pthread', '-ldl', '-lm'];
const FIRST_LOCALE = 'en_US.UTF-8';
/** `struct Control`, and the part of it that the harness writes. */
const CONTROL_BYTES = { all: 72, written: 60 };
/** The first would not start behind the library; the others would report and carry on. */
const SANITIZER_OPTIONS = {
  ASAN_OPTIONS: 'verify_asan_link_order=0',
  TSAN_OPTIONS: 'halt_on_error=1',
  UBSAN_OPTIONS: 'halt_on_error=1:print_stacktrace=1',
};

type Variables = Record<string, string | undefined>;

/** The library's path, or why there is none. */
async function buildLibrary(target?: Target): Promise<Provisions['library']> {
  if (process.platform !== 'linux') return { lack: 'this system is not Linux' };
  if (/[ :]/.test(cacheFolder())) {
    return { lack: 'LD_PRELOAD cannot name a temp folder with a space or colon (set TMPDIR)' };
  }
  try {
    const flags = [...LIBRARY_FLAGS, ...(target ? [...target.flags, '-DSMALL_ARENA'] : [])];
    return { path: await compile(target?.cCompiler ?? 'cc', [...SOURCES, ...flags]) };
  } catch (error) {
    const { message } = error as Error;
    const cause = /\berror: .*/.exec(message)?.[0] ?? message.replace(/\.$/, '');
    return { lack: `the library that lockcheck preloads cannot be built (${cause})` };
  }
}

/** Whether the machine has the locale, or its sources from which to build it. */
async function provideLocale(name: string): Promise<boolean> {
  if (fs.existsSync(join(cacheFolder(), name))) return true;
  const [language] = name.split('.');
  const installed = await runTool('locale', ['-a']).catch(() => '');
  if (installed.split('\n').some((line) => line.match(/^(.*)\.utf-?8$/i)?.[1] === language)) {
    return true;
  }
  return cached(name, (path) => runTool('localedef', ['-i', language, '-f', 'UTF-8', path])).then(
    () => true,
    () => false,
  );
}

/** The innermost process that shares this one's input, since a script may start the game. */
function executableOf(pid: number | string): string {
  const link = (process: number | string, name: string) =>
    fs.readlinkSync(`/proc/${process}/${name}`);
  try {
    const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g);
    const sharesPipes = (child: string) =>
      ['fd/0', 'fd/1'].every((name) => link(child, name) === link(pid, name));
    const heir = children?.find(sharesPipes);
    if (heir) return executableOf(heir);
  } catch {
    // The child has ended, or this kernel lists none.
  }
  try {
    return link(pid, 'exe');
  } catch {
    return '';
  }
}

/** What one peer's programs are started with. */
export interface Provisions {
  library: { path?: string; lack?: string };
  locale: string;
  /** The library is for the program in an emulator, and not for the emulator. */
  isEmulated: boolean;
}

async function chooseLocale(): Promise<string> {
  const own = process.env.LC_ALL ?? FIRST_LOCALE;
  if (process.platform !== 'linux') return own;
  for (const locale of new Set([own, FIRST_LOCALE])) {
    if (await provideLocale(locale)) return locale;
  }
  return 'C.UTF-8';
}

export async function provide(target?: Target): Promise<Provisions> {
  return {
    library: await buildLibrary(target),
    locale: await chooseLocale(),
    isEmulated: target?.emulator !== undefined,
  };
}

let controlFiles = 0;

/** One program's tie to the library: its control file, and what it has met and cannot meet. */
export class Preload {
  /** The executables that the library has started in. */
  private readonly hosts = new Set<string>();
  /** Reason → the differences that it keeps from the program. */
  private readonly limits = new Map<string, readonly string[]>();
  private readonly control = new DataView(new ArrayBuffer(CONTROL_BYTES.all));
  private file: number | undefined;
  private isLoaded = true;
  private timeline = 0;
  private request = 0;

  constructor(
    private readonly name: string,
    private readonly provisions: Provisions,
    link: RuntimeLink,
  ) {
    if (provisions.library.path === undefined) return;
    const has = (difference: string) => link.differences.includes(difference);
    const { control } = this;
    const bits = PRELOADED.reduce((sum, name, bit) => sum | (Number(has(name)) << bit), 0);
    control.setUint32(0, bits, true);
    control.setUint32(4, link.settings.cores, true);
    control.setFloat64(8, link.settings.clockRate, true);
    control.setFloat64(16, link.settings.clockOffsetMs, true);
    control.setFloat64(24, link.settings.clockStepMs, true);
    control.setUint32(48, Number(link.tracesCallSites), true);
    control.setInt32(52, link.settings.directoryOrder, true);
    // It has no name while it is used, so nothing is left when a peer is killed.
    const path = join(cacheFolder(), `control-${process.pid}-${controlFiles++}`);
    this.file = fs.openSync(path, 'w+');
    fs.rmSync(path);
    fs.writeSync(this.file, control);
  }

  /** To add to those that the program is given. */
  variables(given: Variables): Variables {
    const { library, locale, isEmulated } = this.provisions;
    const after = (ours: string, name: string) => [ours, given[name]].filter(Boolean).join(':');
    const variables: Variables = given.LC_ALL === process.env.LC_ALL ? { LC_ALL: locale } : {};
    for (const [name, ours] of Object.entries(SANITIZER_OPTIONS))
      variables[name] = after(ours, name);
    if (library.path === undefined) return variables;
    return {
      ...variables,
      ...(isEmulated
        ? { QEMU_SET_ENV: `LD_PRELOAD=${library.path}` }
        : { LD_PRELOAD: after(library.path, 'LD_PRELOAD') }),
      LOCKCHECK_CONTROL: `/proc/${process.pid}/fd/${this.file}`,
      LOCKCHECK_LOCALES: cacheFolder(),
    };
  }

  /** Sets the program's clocks and entropy for the next message. */
  enter(call: string, seed: number, tick: number): void {
    if (this.file === undefined || !this.isLoaded) return;
    if (call === 'create' || call === 'restore') this.timeline++;
    if (call === 'create') this.control.setUint32(56, this.timeline, true);
    // The program counts the requests within a message.
    this.request += 0x10001;
    for (const [index, word] of [seed, tick, this.timeline, this.request].entries()) {
      this.control.setUint32(32 + 4 * index, word, true);
    }
    fs.writeSync(this.file, this.control, 0, CONTROL_BYTES.written, 0);
  }

  /** Takes a record of the library's that is no crash. Gives the difference, if one was met. */
  take(kind: string, text: string): Difference | undefined {
    if (kind === 'loaded') this.hosts.add(text);
    else if (kind === 'unreached') {
      const cause =
        text === 'memory'
          ? 'has a sanitizer or an allocator of its own'
          : 'runs on a processor whose flags lockcheck cannot set';
      this.limit([text], `it ${cause}`);
    } else if (kind === 'locale' && this.provisions.locale !== process.env.LC_ALL) {
      this.limit([kind], `the C library here has no locale ${process.env.LC_ALL}`);
    } else if (kind === 'timezone' && !hasZone()) {
      this.limit([kind], `the time zone ${process.env.TZ} is not installed`);
    } else if (this.isLoaded) return kind as Difference;
    return undefined;
  }

  /** Finds out whether the library is in the process that has greeted. */
  check(pid: number): void {
    const { lack } = this.provisions.library;
    const executable = lack ? '' : executableOf(pid);
    const { isEmulated } = this.provisions;
    const hasLibrary = isEmulated ? this.hosts.size > 0 : this.hosts.has(executable);
    // One that has ended already will be reported as a crash.
    this.isLoaded = !lack && (hasLibrary || executable === '');
    if (this.isLoaded) return;
    const cause =
      basename(executable).startsWith('qemu-') && !isEmulated
        ? 'it runs under an emulator'
        : 'it does not load a preloaded library, as a statically linked program does not';
    this.limits.clear();
    this.limit(PRELOADED, lack ?? cause);
  }

  /** Tells a match what is and is not tested by it. */
  describeTo(link: RuntimeLink): void {
    const has = (difference: string) => link.differences.includes(difference);
    for (const [reason, unreached] of this.limits) {
      if (unreached.some(has)) link.noteLimit(reason, unreached);
    }
    if (!this.isLoaded) return;
    if (has('sort'))
      link.noteLimit('In a native program, sort reaches qsort only, and not std::sort.', []);
    for (const flag of ['ftz', 'daz'] as const) {
      if (has(flag) && ![...this.limits.values()].flat().includes(flag)) link.noteUse(flag, flag);
    }
  }

  close(): void {
    if (this.file !== undefined) fs.closeSync(this.file);
    this.file = undefined;
  }

  private limit(differences: readonly string[], cause: string): void {
    const names = differences.join(', ');
    this.limits.set(`Not tested in ${this.name}, since ${cause}: ${names}.`, differences);
  }
}

const hasZone = () =>
  fs.existsSync(join(process.env.TZDIR ?? '/usr/share/zoneinfo', process.env.TZ ?? ''));
