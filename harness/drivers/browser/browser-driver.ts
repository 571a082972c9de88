import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { getLineInfo } from 'acorn';
import { parse, stringify } from 'devalue';
import type { WebSocket } from 'ws';
import { effectiveSettings } from '../../differences/table.js';
import { locateFrame } from '../../load/source-maps.js';
import { shownPath } from '../../plumbing/files.js';
import type { Reply, Request } from '../../runtime/protocol.js';
import type { Launch, PeerChannel, PeerDriver, PeerListener } from '../peer-driver.js';
import { Browser } from './browser.js';
import type { PageServer } from './page-server.js';

const STATIC_IMPORT = /(?:\bfrom|^import|;import) ?"([\w:/]+)"/gm;

/** Why a browser cannot import the bundle, if that is for one of Node's modules. */
function nodeImportIn(bundlePath: string): string | undefined {
  const code = readFileSync(bundlePath, 'utf8');
  for (const { 0: text, 1: name, index } of code.matchAll(STATIC_IMPORT)) {
    if (!isBuiltin(name)) continue;
    const { line, column } = getLineInfo(code, index + text.length - 1);
    const place = locateFrame({ file: bundlePath, line, column }, bundlePath);
    if (place) return `${shownPath(place.file)}:${place.line} imports ${name}`;
  }
  return undefined;
}

/** One peer: a document in a page of the browser, and its socket. */
class PagePeer implements PeerChannel {
  private readonly socket: Promise<WebSocket>;
  private open: Request | undefined;
  private isKilled = false;
  private leave = () => {};

  constructor(
    private readonly browser: Browser,
    server: Promise<PageServer>,
    private readonly launch: Launch,
    private readonly listener: PeerListener,
  ) {
    this.socket = server.then((opened) => this.connect(opened));
    this.socket.catch(({ message }) => this.end(`The browser did not start: ${message}`));
  }

  send(request: Request): void {
    this.open = request;
    const text = stringify(structuredClone(request));
    this.socket.then(
      (socket) => socket.send(text),
      () => {},
    );
  }

  pid(): number | undefined {
    return this.browser.pid;
  }

  kill(): void {
    if (this.isKilled) return;
    this.isKilled = true;
    this.leave();
  }

  private end(cause: string): void {
    if (!this.isKilled) this.listener.ended(cause);
  }

  private async connect(server: PageServer): Promise<WebSocket> {
    const { environment, showOutput } = this.launch;
    const page = await this.browser.takePage();
    // A page with a call under way may be in an endless loop.
    this.leave = () =>
      this.browser.giveBack(page, this.open || showOutput ? undefined : server.blankUrl);
    if (this.isKilled) this.leave();
    if (this.isKilled) throw new Error('it was not needed any more');
    if (showOutput) page.on('console', (message) => process.stderr.write(`${message.text()}\n`));
    await page.emulateTimezone(
      effectiveSettings(environment.differences, environment.settings).timezone,
    );
    const peer = server.expectPeer();
    const [socket] = await Promise.all([peer.socket, page.goto(peer.url, { timeout: 0 })]);
    socket.on('message', (data) =>
      this.receive(parse(String(data).replaceAll(server.root, 'file://'))),
    );
    socket.on('error', () => {});
    socket.on('close', () => this.end("The peer's page crashed, or was closed."));
    return socket;
  }

  private receive(reply: Reply): void {
    if (this.isKilled) return;
    if (reply.type === 'thrown' && this.open?.name === 'load') {
      const cause = nodeImportIn(fileURLToPath(this.open.argument as string));
      reply.thrown.message = `The subject cannot run in ${this.browser.name}: ${cause ? `${cause}, which only Node has.` : reply.thrown.message}`;
      reply.thrown.isInputError = true;
    }
    if (reply.type !== 'heartbeat') this.open = undefined;
    this.listener.replied(reply);
  }
}

/** Runs each peer in a page of an installed, headless browser. */
export class BrowserDriver implements PeerDriver {
  private readonly browsers = new Map<string, Browser>();
  private server: Promise<PageServer> | undefined;

  /**
   * @param programPath The file `main`, beside this one.
   * @param folder A temporary folder.
   */
  constructor(
    private readonly programPath: string,
    private readonly folder: string,
  ) {}

  start(launch: Launch, listener: PeerListener): PeerChannel {
    const path = launch.engine?.path as string;
    const browser = this.browsers.get(path) ?? new Browser(path, this.folder);
    this.browsers.set(path, browser);
    // A run with no browser does without the server's libraries, which are slow to import.
    this.server ??= import('./page-server.js').then(({ PageServer }) =>
      PageServer.open(pathToFileURL(this.programPath)),
    );
    return new PagePeer(browser, this.server, launch, listener);
  }

  close(): void {
    for (const browser of this.browsers.values()) browser.close();
    this.server?.then(
      (server) => server.close(),
      () => {},
    );
  }
}
