import { Host } from '../authority/host.js';
import { PROTOCOL } from '../replica/protocol.js';
import type { Replica } from '../replica/replica.js';
import { Shell } from '../replica/shell.js';
import { type LocalSettings, type ShellEvent, shellDataFor } from '../replica/shell-data.js';
import { type Entry, f32, LIMITS, newAuthority, newReplica, write } from './pair.js';

/** A host and a shell. Messages move only when a test says so. */
export class Link {
  readonly host = new Host(Host.dataFor(newAuthority().data), f32);
  readonly shell: Shell;
  readonly events: ShellEvent[] = [];

  constructor(settings: Partial<LocalSettings> = {}) {
    const local = { limits: LIMITS, pageTiles: 0, pageDelayTicks: 0, recordsPerTick: 100 };
    const data = shellDataFor(newReplica(settings.pageTiles).data, { ...local, ...settings });
    const report = (event: ShellEvent) => this.events.push(event);
    this.shell = new Shell(data, { f32, protocol: PROTOCOL, report });
  }

  get replica(): Replica {
    if (!this.shell.replica) throw new Error('The shell has no replica');
    return this.shell.replica;
  }

  /** What the shell did to get back on course, in order. */
  get recoveries(): string[] {
    return this.events.flatMap((event) => {
      if (event.kind === 'rejoin') return `rejoin:${event.cause}`;
      if (event.kind === 'join-refused') return `refused:${event.reason}`;
      return ['repair', 'resync', 'reset', 'joined'].includes(event.kind) ? event.kind : [];
    });
  }

  up(): void {
    for (const message of this.shell.send()) this.host.receive(message, 1);
  }

  down(tamper = (message: Uint8Array) => message): void {
    for (const message of this.host.send())
      this.shell.receive(tamper('bytes' in message ? message.bytes : message));
    this.shell.tick();
  }

  write(...entries: Entry[]): void {
    write(this.host.authority, ...entries);
  }

  /** Writes the entries, and lets the two talk for long enough to settle anything. */
  play(...entries: Entry[]): void {
    this.write(...entries);
    for (let round = 0; round < 6; round++) {
      this.down();
      this.up();
    }
  }
}
