import type { Message, Peer, Simulation } from '../../../harness/contract/index.js';
import { encode } from '../bytes/codec.js';
import { hashBytes } from '../bytes/hash-bytes.js';
import type { JoinHead, JoinRequest } from '../join/join-head.js';
import { offerJoin } from '../join/write-join-stream.js';
import { checkpoint } from '../log/record.js';
import type { Protocol } from '../replica/protocol.js';
import type { Operations } from '../sculpt/operation.js';
import { AuthorityRole, type AuthorityRoleData } from './authority-role.js';
import type { TerrainCommand } from './commands.js';
import type { TerrainFault } from './faults.js';
import { ReplicaRole, type ReplicaRoleData, type TimedIncident } from './replica-role.js';
import type { Role } from './role.js';
import type { Setup } from './setup.js';

export interface OfferedHead {
  tick: number;
  head: JoinHead;
}

/** The authority on the first peer, and a replica on each other. They share nothing but bytes. */
export class TerrainSimulation implements Simulation<TerrainCommand, never, TerrainFault> {
  private role: Role;
  private watch: { request: JoinRequest; tick: number; heads: OfferedHead[] } | undefined;

  constructor(
    private readonly peer: Peer<Setup>,
    private readonly protocol: Protocol,
    private readonly operations: Operations = {},
  ) {
    this.role = this.createRole();
  }

  apply(command: TerrainCommand): void {
    this.role.apply(command);
  }

  step(): void {
    this.role.step();
    this.noteHead();
  }

  connection(other: number, isUp: boolean): void {
    this.role.connection(other, isUp);
  }

  receive(message: Uint8Array, from: number): void {
    this.role.receive(message, from);
  }

  send(): Message[] {
    return this.role.send();
  }

  drain(): void {
    this.role.drain();
  }

  position(): number | undefined {
    return this.role.terrain()?.seq;
  }

  /** Pages, the journal and the queue are each peer's own business. */
  state(): unknown {
    const replayer = this.role.terrain()?.replayer;
    if (!replayer) return {};
    const { ground, stack, strokes, data } = replayer.world;
    return {
      codes: ground.data.codes,
      features: stack.data.features,
      nextFeatureId: stack.data.nextId,
      sculptDigest: replayer.data.digest,
      strokes: strokes.sorted(),
      masks: data.masks,
    };
  }

  hash(): bigint {
    const replayer = this.role.terrain()?.replayer;
    return replayer ? hashBytes(encode(checkpoint, replayer.checkpoint())) : 0n;
  }

  snapshot(): unknown {
    return this.role.data;
  }

  restore(snapshot: unknown): void {
    this.role = this.createRole(snapshot);
  }

  /** The authority is right by definition, so only a replica can be damaged. */
  injectFault(fault: TerrainFault): void {
    if (this.role instanceof ReplicaRole) this.role.injectFault(fault);
  }

  incidents(): TimedIncident[] {
    return this.role instanceof ReplicaRole ? this.role.data.incidents : [];
  }

  /** From tick 0 on, notes the head that this peer would send at each position where it rests. */
  watchHeads(request: JoinRequest): void {
    this.watch = { request, tick: 0, heads: [] };
  }

  offeredHeads(): OfferedHead[] {
    return this.watch?.heads ?? [];
  }

  private noteHead(): void {
    if (!this.watch) return;
    const { request, heads } = this.watch;
    const tick = ++this.watch.tick;
    const terrain = this.role.terrain();
    if (!terrain || terrain.seq === heads.at(-1)?.head.seq) return;
    heads.push({ tick, head: offerJoin(terrain.replayer, terrain.seq, request).head });
  }

  private createRole(data?: unknown): Role {
    return this.peer.index === 0
      ? new AuthorityRole(this.peer, this.operations, data as AuthorityRoleData | undefined)
      : new ReplicaRole(
          this.peer,
          this.protocol,
          this.operations,
          data as ReplicaRoleData | undefined,
        );
  }
}
