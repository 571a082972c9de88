// A tug of war on Telegraph, a port of GGPO. lockcheck stands in for the WebRTC channel between the two.
import { PlayerType, Telegraph } from '@tboyt/telegraph';
import * as fc from 'fast-check';
import { defineSubject, type Peer } from 'lockcheck';

interface Rope {
  frame: number;
  offset: number;
  stamina: number[];
}

const STAMINA_MAX = 20;

function pull({ frame, offset, stamina }: Rope, pads: number[][]): Rope {
  const efforts = pads.map(([effort = 0], side) => Math.min(effort, stamina[side]));
  return {
    frame: frame + 1,
    offset: offset + efforts[1] - efforts[0],
    stamina: stamina.map((left, side) => Math.min(left - efforts[side] + 1, STAMINA_MAX)),
  };
}

/** As much of a PeerJS client as Telegraph uses. */
class Channel {
  readonly outbox: Uint8Array[] = [];
  deliver = (_: unknown) => {};

  clientFor(other: string) {
    const connection = {
      peer: other,
      send: (data: unknown) => this.outbox.push(new TextEncoder().encode(JSON.stringify(data))),
      on: (event: string, listener: Channel['deliver']) => {
        if (event === 'data') this.deliver = listener;
      },
    };
    return { connections: { [other]: [connection] }, on() {} } as never;
  }
}

class TugOfWar {
  private rope: Rope = { frame: 0, offset: 0, stamina: [STAMINA_MAX, STAMINA_MAX] };
  /** By frame. A rollback writes over those that were predicted wrongly. */
  private readonly ropes = [this.rope];
  private readonly channel = new Channel();
  private readonly netcode: Telegraph<Rope>;
  private readonly player: number;
  private effort = 0;

  constructor(private readonly peer: Peer) {
    this.netcode = new Telegraph<Rope>({
      peer: this.channel.clientFor('rival'),
      numPlayers: 2,
      disconnectNotifyStart: 2000,
      disconnectTimeout: 4000,
      callbacks: {
        onSaveState: () => ({ state: this.rope, checksum: null }),
        onLoadState: (saved) => this.load(saved),
        onAdvanceFrame: () => this.advance(),
        onEvent() {},
      },
    });
    const [own, rival] = [1 + peer.localPlayer, 2 - peer.localPlayer];
    this.player = this.netcode.addPlayer({ type: PlayerType.local, playerNumber: own }).value ?? 0;
    this.netcode.addPlayer({
      type: PlayerType.remote,
      playerNumber: rival,
      remote: { peerId: 'rival' },
    });
  }

  apply({ args }: { args: number }): void {
    this.effort = args;
  }

  step(): void {
    if (this.netcode.addLocalInput(this.player, this.effort ? [this.effort] : []).code === 'ok')
      this.advance();
    this.netcode.afterTick();
  }

  send(): Uint8Array[] {
    return this.channel.outbox.splice(0);
  }

  receive(bytes: Uint8Array): void {
    this.channel.deliver(JSON.parse(new TextDecoder().decode(bytes)));
  }

  /** The first frame for which an input is still missing. Telegraph keeps that to itself. */
  position(): number {
    const { lastConfirmedFrame } = Reflect.get(this.netcode, 'session').sync;
    return Math.min(lastConfirmedFrame + 1, this.rope.frame);
  }

  state(): Rope {
    return this.ropes[this.position()];
  }

  private load(saved: Rope): void {
    const keepsStamina = this.peer.defect === 'stamina-not-loaded';
    this.rope = keepsStamina ? { ...saved, stamina: this.rope.stamina } : saved;
  }

  private advance(): void {
    this.rope = pull(this.rope, this.netcode.syncInput().value?.inputs ?? []);
    this.ropes[this.rope.frame] = this.rope;
    this.netcode.advanceFrame();
  }
}

export default defineSubject({
  name: 'tug-of-war',
  // Telegraph 0.0.3 throws on a packet that is overtaken or repeated: try --differences reorder.
  session: { network: ['delay', 'pause', 'loss'] },
  inputs: { effort: fc.nat(3) },
  defects: { 'stamina-not-loaded': 'A rollback keeps the stamina of the predicted frames.' },
  create: (peer) => new TugOfWar(peer),
});
