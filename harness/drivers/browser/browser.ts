// Finds and starts an installed browser, and lends out its pages.

import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { realpathSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import type { LaunchOptions, Page, Browser as Puppet } from 'puppeteer-core';
import { InputError } from '../../plumbing/input-error.js';
import { endWithCommand } from '../process-groups.js';

export type BrowserName = 'chromium' | 'firefox';

/** Where Windows installs a program: for everyone, as a 32-bit one, or for one user. */
const onWindows = (path: string) =>
  ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA'].flatMap((name) => {
    const folder = process.env[name];
    return folder ? join(folder, path) : [];
  });

const onMac = (app: string, program = app) =>
  ['/', homedir()].map((root) => join(root, `Applications/${app}.app/Contents/MacOS/${program}`));

/** What each browser is installed as, in order of preference. Edge is a Chromium too. */
export const BROWSER_PROGRAMS: Record<BrowserName, string[]> = {
  chromium: [
    'chromium',
    'chromium-browser',
    'google-chrome',
    ...onMac('Google Chrome'),
    ...onWindows('Google/Chrome/Application/chrome.exe'),
    'microsoft-edge',
    ...onMac('Microsoft Edge'),
    ...onWindows('Microsoft/Edge/Application/msedge.exe'),
  ],
  firefox: [
    'firefox',
    'firefox-esr',
    ...onMac('Firefox', 'firefox'),
    ...onWindows('Mozilla Firefox/firefox.exe'),
  ],
};

/** Beside puppeteer's own settings, these keep a browser off the network: no name resolves. */
const OPTIONS: Record<BrowserName, LaunchOptions> = {
  chromium: {
    browser: 'chrome',
    pipe: true,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-gpu',
      '--disable-quic',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      '--no-proxy-server',
      '--js-flags=--expose-gc',
      // Chromium will not start as root with its sandbox.
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ],
  },
  firefox: {
    browser: 'firefox',
    extraPrefsFirefox: {
      'network.dns.disabled': true,
      'network.proxy.type': 0,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      // A process for each page, so that one which hangs holds up no other.
      'dom.ipc.processCount': 256,
    },
  },
};

const START_TIMEOUT_MS = 60_000;
const LEAVE_TIMEOUT_MS = 5000;

/** Which browser a program is, by its name or the name of what it links to. */
export function browserNameOf(path: string): BrowserName | undefined {
  const names = `${basename(path)} ${basename(realpathSync(path))}`;
  if (/firefox|librewolf/i.test(names)) return 'firefox';
  return /chrom|edge|brave|headless.shell/i.test(names) ? 'chromium' : undefined;
}

export const LIBRARY = 'puppeteer-core';

/** The library that drives browsers is optional, so this may be undefined. */
export function libraryVersion(): string | undefined {
  try {
    return createRequire(import.meta.url)(`${LIBRARY}/package.json`).version;
  } catch {
    return undefined;
  }
}

/** The oldest that have been seen to work. With 24.0, Firefox cannot be given a time zone. */
const LIBRARY_VERSION_MIN: Record<BrowserName, string> = { chromium: '24.0', firefox: '24.43' };

/** Any version may be installed beside lockcheck, so it is checked only when a browser is needed. */
export function checkLibraryVersion(browser: BrowserName, version: string): void {
  const least = LIBRARY_VERSION_MIN[browser];
  if (version.localeCompare(least, 'en', { numeric: true }) >= 0) return;
  throw new InputError(
    `A peer in ${browser} needs ${LIBRARY} ${least} or later, and this project has ${version}. Run: npm install --save-dev ${LIBRARY}@24`,
  );
}

export class Browser {
  readonly name: BrowserName;
  pid: number | undefined;
  private started: Promise<Puppet> | undefined;
  private kill = () => {};
  private isClosed = false;
  /** A new page takes ten times as long as a new document in an old one. */
  private spares: Promise<Page | undefined>[] = [];

  /** @param folder For its profile and its temporary files. */
  constructor(
    private readonly path: string,
    private readonly folder: string,
  ) {
    this.name = browserNameOf(path) as BrowserName;
    checkLibraryVersion(this.name, libraryVersion() as string);
  }

  async takePage(): Promise<Page> {
    const spare = await this.spares.shift();
    if (spare?.browser().connected) return spare;
    if (this.isClosed) throw new Error('the run is over');
    this.started ??= this.start();
    // A context has a process and storage of its own.
    return (await (await this.started).createBrowserContext()).newPage();
  }

  /** @param blankUrl Where the page waits, if it is fit to be used again. */
  giveBack(page: Page, blankUrl: string | undefined): void {
    const discard = () =>
      void page
        .browserContext()
        .close()
        .catch(() => {});
    if (blankUrl === undefined) discard();
    else
      this.spares.push(
        page.goto(blankUrl, { timeout: LEAVE_TIMEOUT_MS }).then(
          () => page,
          () => discard(),
        ),
      );
  }

  close(): void {
    this.isClosed = true;
    this.kill();
  }

  private async start(): Promise<Puppet> {
    const { launch } = await import('puppeteer-core');
    const profile = await mkdtemp(join(this.folder, 'profile-'));
    // Puppeteer gives out the process only after seconds, in which the command could be killed.
    const adopt = (message: unknown) => {
      const child = (message as { process: ChildProcess }).process;
      child.once('spawn', () => {
        if (!child.spawnargs.some((argument) => argument.endsWith(profile))) return;
        this.pid = child.pid;
        this.kill = endWithCommand(child);
        if (this.isClosed) this.kill();
      });
    };
    subscribe('child_process', adopt);
    const puppet = await launch({
      ...OPTIONS[this.name],
      executablePath: this.path,
      userDataDir: profile,
      // A killed browser leaves its temporary files, a socket among them, whose path must be short.
      env: this.folder.length < 60 ? { ...process.env, TMPDIR: this.folder } : process.env,
      defaultViewport: null,
      networkEnabled: false,
      timeout: START_TIMEOUT_MS,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    }).finally(() => unsubscribe('child_process', adopt));
    return puppet.once('disconnected', () => {
      this.started = undefined;
    });
  }
}
