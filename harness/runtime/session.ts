// Moves a session's peers and its network on together. It runs in the process that the peers share,
// where a tick costs no round trip, or in the harness if they are on two engines.
import { Network } from './network.js';
import type { Leg, PlayRequest, PlayResult, SessionNews, SessionPlan } from './protocol.js';
import { hold, type Script, stretchOf } from './tick.js';

type PlayPeer = (peer: number, request: PlayRequest) => Promise<PlayResult>;

export class SessionPlay {
  private tick = 0;
  private readonly network: Network;
  /** Each peer's script with the inputs that it now holds, and how much of it has been given. */
  private readonly given: { script: Script; tick: number; commands: number }[];

  constructor(
    private readonly plan: SessionPlan,
    private readonly playPeer: PlayPeer,
  ) {
    this.network = new Network(plan, plan.server);
    if (plan.keepsTrips) this.network.trips = [];
    this.given = plan.scripts.map((script) => ({ script: { ...script }, tick: 0, commands: 0 }));
  }

  /** Its caller creates and disposes of the peers, so no peer comes or goes within a leg. */
  async playTo({ toTick, restTick }: Leg): Promise<SessionNews> {
    const { network, plan } = this;
    const rulings: SessionNews['rulings'] = [];
    while (this.tick < toTick) {
      network.turnTo(++this.tick);
      for (let peer = 0; peer < this.given.length; peer++) {
        const isAway = network.isAway(peer, this.tick);
        if (!isAway && network.isPaused(peer)) continue;
        const stretch = this.nextStretch(peer, isAway, restTick);
        if (isAway) continue;
        const result = await this.playPeer(peer, { stretch, isRefereed: plan.isRefereed });
        network.post(peer, result.sent);
        for (const ruling of result.rulings) rulings.push({ ...ruling, peer });
      }
    }
    return { rulings, hits: network.hits, trips: network.trips };
  }

  /** One tick, with all that the peer has not been given yet, as after a pause. */
  private nextStretch(peer: number, isAway: boolean, restTick: number) {
    const { tick, plan } = this;
    const given = this.given[peer];
    const { script } = given;
    const { inputs: resting } = plan.scripts[peer];
    if (tick >= restTick) script.inputs = tick === restTick ? resting : {};
    const stretch = stretchOf(script, given.tick, tick, given.tick);
    stretch.fromTick = tick - 1;
    stretch.firstPlace = given.commands;
    stretch.inbox = this.network.takeUntil(peer, tick);
    if (isAway) script.inputs = resting;
    else if (stretch.commands.length > 0)
      script.inputs = hold({ ...script.inputs }, stretch.commands);
    given.tick = tick;
    given.commands += stretch.commands.length;
    return stretch;
  }
}
