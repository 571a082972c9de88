import type { Message, Peer } from '../../../harness/contract/index.js';
import { Authority } from '../authority/authority.js';
import { Host, type HostData } from '../authority/host.js';
import type { Operations } from '../sculpt/operation.js';
import { hillyWorld } from '../world/hilly-world.js';
import type { TerrainCommand } from './commands.js';
import { Editors, type EditorsData } from './editors.js';
import type { Role, TerrainAt } from './role.js';
import type { Setup } from './setup.js';

export interface AuthorityRoleData {
  host: HostData;
  editors: EditorsData;
}

export class AuthorityRole implements Role {
  private readonly host: Host;
  private readonly editors: Editors;

  constructor(
    private readonly peer: Peer<Setup>,
    operations: Operations,
    readonly data: AuthorityRoleData = startingData(peer),
  ) {
    this.host = new Host(data.host, peer.fp.f32, operations);
    this.editors = new Editors(data.editors, this.host.authority);
  }

  terrain(): TerrainAt {
    const { data, replayer } = this.host.authority;
    return { seq: data.seq, replayer };
  }

  apply(command: TerrainCommand): void {
    this.editors.apply(command);
  }

  step(): void {
    this.host.tick();
    this.peer.mark('checkpoint');
  }

  connection(replica: number, isUp: boolean): void {
    this.host.connection(replica, isUp);
  }

  receive(message: Uint8Array, from: number): void {
    const refusal = this.host.receive(message, from);
    if (refusal) this.peer.detected(`the authority refused a message: ${refusal.message}`);
  }

  send(): Message[] {
    return this.host.send();
  }

  drain(): void {
    this.host.close();
  }
}

function startingData({ seed, setup }: Peer<Setup>): AuthorityRoleData {
  const authority = Authority.dataFor(hillyWorld(setup.world, seed), setup.limits);
  return { host: Host.dataFor(authority), editors: Editors.emptyData() };
}
