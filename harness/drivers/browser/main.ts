// The program that a browser peer's page runs.
import { parse, stringify } from 'devalue';
import { installEnvironment, turnsOfPage } from '../../differences/environment.js';
import { serveFiles } from '../../load/in-bundle.js';
import { InputError } from '../../plumbing/input-error.js';
import { PeerHost } from '../../runtime/host.js';

/** What this file uses of a window. */
interface PageWindow extends EventTarget {
  location: { href: string };
  navigator: { userAgent: string };
  localStorage: { clear(): void };
  sessionStorage: { clear(): void };
  WebSocket: new (url: string) => EventTarget & { send(text: string): void };
}

const page = globalThis as unknown as PageWindow;
const engine = page.navigator.userAgent.includes('Firefox') ? 'firefox' : 'chromium';
const fromServer = (url: string) =>
  url.replace(/^file:\/\//, new URL('.', page.location.href).href.slice(0, -1));
// Taken before the subject, or a difference, can replace them.
const { fetch: realFetch, structuredClone: clone } = globalThis;
// biome-ignore lint/security/noGlobalEval: a page has no other way to run a script that is not strict.
const evaluate = globalThis.eval;

/** Stands in for Node's. The bundle asks it only for the means to run CommonJS that is not strict. */
function createRequire(path: string) {
  const refuse = (name: string) => {
    throw new InputError(`${path} requires ${name}, which is not there in ${engine}.`);
  };
  const runInThisContext = (code: string, { filename }: { filename: string }) =>
    evaluate(
      `${code}\n//# sourceURL=file://${encodeURI(filename.replaceAll('\\', '/').replace(/^\/?/, '/'))}`,
    );
  const require = (name: string) => (name === 'node:vm' ? { runInThisContext } : refuse(name));
  return Object.assign(require, { resolve: refuse });
}

const socket = new page.WebSocket(page.location.href.replace(/^http/, 'ws'));
const host = new PeerHost({
  engine,
  installEnvironment,
  importModule: (url) => import(url),
  pack(reply) {
    const text = stringify(clone(reply));
    return () => socket.send(text);
  },
  nextTurn: turnsOfPage(),
});

Reflect.set(globalThis, Symbol.for('lockcheck.createRequire'), createRequire);
serveFiles(async (url) => {
  const response = await realFetch(fromServer(url.href));
  if (!response.ok) throw new TypeError(await response.text());
  return new Uint8Array(await response.arrayBuffer());
});
// The page may have held another peer.
page.localStorage.clear();
page.sessionStorage.clear();

socket.addEventListener('message', (event) => host.answer(parse(Reflect.get(event, 'data'))));
page.addEventListener('error', (event) => host.reportStray(Reflect.get(event, 'error')));
page.addEventListener('unhandledrejection', (event) =>
  host.reportStray(Reflect.get(event, 'reason')),
);
