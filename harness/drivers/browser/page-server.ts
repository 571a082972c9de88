// Serves the peers' pages and the subject's files, on the loopback address and under a secret path.

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { builtinModules } from 'node:module';
import type { AddressInfo } from 'node:net';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { type WebSocket, WebSocketServer } from 'ws';
import { sourceListOf } from '../../load/digest-sources.js';

const PAGE = '/.peer';
const BLANK = '/.blank';
/** The one module of Node's that every bundle imports. The page's program supplies its export. */
const NODE_MODULE =
  "data:text/javascript,export const createRequire = globalThis[Symbol.for('lockcheck.createRequire')];";

/** Node's other modules refuse to be imported, which makes it bad input and no crash. */
const REFUSALS = builtinModules.flatMap((name) => {
  const error = `new Error('The subject imports node:${name}, which only Node has.')`;
  const url = `data:text/javascript,throw Object.assign(${error}, { name: 'InputError' });`;
  return [name, `node:${name}`].map((specifier) => [specifier, url]);
});

/** A module as one file that a page can import. */
async function bundleForPage(path: string): Promise<Uint8Array> {
  const { outputFiles } = await build({
    entryPoints: [path],
    absWorkingDir: dirname(path),
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'browser',
    logLevel: 'silent',
  });
  return outputFiles[0].contents;
}

export class PageServer {
  /** In a page's URLs, this stands for `file://`. */
  readonly root: string;
  readonly blankUrl: string;
  private readonly sockets = new WebSocketServer({ noServer: true, maxPayload: 0 });
  private readonly waiting = new Map<string, (socket: WebSocket) => void>();
  private readonly modules = new Map<string, Promise<Uint8Array>>();
  private pages = 0;

  private constructor(
    private readonly server: ReturnType<typeof createServer>,
    private readonly secret: string,
    private readonly programUrl: URL,
  ) {
    this.root = `http://127.0.0.1:${(server.address() as AddressInfo).port}${secret}`;
    this.blankUrl = this.root + BLANK;
    server.on('request', (request, response) => {
      this.answer(request, response).catch((error) => response.writeHead(404).end(error.message));
    });
    server.on('upgrade', (request, connection, head) => {
      const accept = this.waiting.get(request.url ?? '');
      this.waiting.delete(request.url ?? '');
      if (accept) this.sockets.handleUpgrade(request, connection, head, accept);
      else connection.destroy();
    });
  }

  /** @param programUrl The module that each page runs. */
  static async open(programUrl: URL): Promise<PageServer> {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    return new PageServer(server, `/${randomUUID()}`, programUrl);
  }

  /** The URL of a new peer's page, and the socket that it will open. */
  expectPeer(): { url: string; socket: Promise<WebSocket> } {
    const path = `${PAGE}?${this.pages++}`;
    const socket = new Promise<WebSocket>((accept) => this.waiting.set(this.secret + path, accept));
    return { url: this.root + path, socket };
  }

  close(): void {
    for (const socket of this.sockets.clients) socket.terminate();
    this.server.close().closeAllConnections();
  }

  private async answer({ url = '', headers }: IncomingMessage, response: ServerResponse) {
    if (!url.startsWith(`${this.secret}/`)) throw new Error('Not found');
    const [path] = url.slice(this.secret.length).split('?');
    const send = (type: string, body: string | Uint8Array) =>
      response
        .writeHead(200, { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-store' })
        .end(body);
    if (path === BLANK) return send('text/html', '<!doctype html><link rel="icon" href="data:,">');
    if (path === PAGE) return send('text/html', this.page());
    const file = fileURLToPath(`file://${path}`);
    const isImport = headers['sec-fetch-dest'] === 'script';
    // What the subject's bundle leaves out, such as fast-check, is bundled when it is asked for.
    if (!isImport || existsSync(sourceListOf(file)))
      return send('text/javascript', await readFile(file));
    const bundled = this.modules.get(file) ?? bundleForPage(file);
    this.modules.set(file, bundled);
    return send('text/javascript', await bundled);
  }

  private page(): string {
    const imports = {
      ...Object.fromEntries(REFUSALS),
      'file:///': `${this.root}/`,
      'node:module': NODE_MODULE,
    };
    return `<!doctype html><link rel="icon" href="data:,">
<script type="importmap">${JSON.stringify({ imports })}</script>
<script type="module" src="${this.root}${this.programUrl.pathname}"></script>`;
  }
}
