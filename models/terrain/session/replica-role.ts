import type { Peer } from '../../../harness/contract/index.js';
import type { Protocol } from '../replica/protocol.js';
import { replicaDataAt } from '../replica/replica-data.js';
import { Shell } from '../replica/shell.js';
import { type ShellData, type ShellEvent, shellDataFor } from '../replica/shell-data.js';
import type { Operations } from '../sculpt/operation.js';
import { hillyWorld } from '../world/hilly-world.js';
import type { TerrainCommand } from './commands.js';
import { STRIKES, type TerrainFault } from './faults.js';
import { alarmOf, describeRecovery, type Incident, incidentOf } from './incident.js';
import { probesOf } from './probes.js';
import type { Role, TerrainAt } from './role.js';
import type { Setup } from './setup.js';

export type TimedIncident = Incident & { tick: number };

export interface ReplicaRoleData {
  shell: ShellData;
  /** The tick that is being played. */
  tick: number;
  /** Injected faults that have found nothing to damage yet. */
  lurking: { type: keyof typeof STRIKES; index: number }[];
  incidents: TimedIncident[];
}

export class ReplicaRole implements Role {
  private readonly shell: Shell;

  constructor(
    private readonly peer: Peer<Setup>,
    protocol: Protocol,
    operations: Operations,
    readonly data: ReplicaRoleData = startingData(peer),
  ) {
    const report = (event: ShellEvent): void => this.report(event);
    this.shell = new Shell(data.shell, { f32: peer.fp.f32, protocol, operations, report });
  }

  terrain(): TerrainAt | undefined {
    const { replica } = this.shell;
    return replica && { seq: replica.appliedSeq, replayer: replica.replayer };
  }

  apply({ type, args }: TerrainCommand): void {
    const { local } = this.data.shell;
    if (type === 'join') {
      local.limits = args.limits;
      local.pageTiles = args.pageTiles;
      this.shell.join(args);
    } else if (type === 'pace') {
      local.recordsPerTick = args.recordsPerTick;
      local.pageDelayTicks = args.pageDelayTicks;
      if (args.evictsPages) this.shell.replica?.world.pages.evictAll();
    }
  }

  injectFault({ type, args }: TerrainFault): void {
    this.data.lurking.push({ type, index: args.index });
  }

  step(): void {
    this.strike();
    this.shell.tick();
    this.peer.mark('pump');
    this.data.tick++;
  }

  connection(_: number, isUp: boolean): void {
    if (isUp) this.shell.connect();
  }

  receive(message: Uint8Array): void {
    this.shell.receive(message);
  }

  send(): Uint8Array[] {
    return this.shell.send();
  }

  /** A fault that struck after the closing checkpoint would have nothing left to expose it. */
  drain(): void {
    this.data.lurking = [];
  }

  private strike(): void {
    const { replica } = this.shell;
    if (!replica) return;
    for (const fault of this.data.lurking.splice(0)) {
      const seq = STRIKES[fault.type](replica, fault.index);
      if (seq === undefined) {
        this.data.lurking.push(fault);
        continue;
      }
      this.note({ kind: 'struck', seq });
      if (fault.type === 'rotCode') this.data.lurking.push({ ...fault, type: 'relapse' });
    }
  }

  private report(event: ShellEvent): void {
    for (const probe of probesOf(event)) this.peer.reached(probe);
    const alarm = alarmOf(event);
    if (alarm) this.peer.detected(alarm);
    const incident = incidentOf(event);
    if (incident) this.note(incident);
    if (incident?.kind === 'recovered') this.peer.repaired(describeRecovery(incident.recovery));
  }

  private note(incident: Incident): void {
    this.data.incidents.push({ ...incident, tick: this.data.tick });
  }
}

/** A replica builds the world that the authority started from. Its welcome tells if that is out of date. */
function startingData({ seed, setup }: Peer<Setup>): ReplicaRoleData {
  const world = hillyWorld(setup.world, seed, setup.replica.pageTiles);
  world.pages.evictAll();
  const replica = replicaDataAt(0, { world: world.data, limits: setup.limits, digest: 0n });
  return {
    shell: shellDataFor(replica, { ...setup.replica }),
    tick: 1,
    lurking: [],
    incidents: [],
  };
}
