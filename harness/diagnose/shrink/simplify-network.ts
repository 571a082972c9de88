// The passes for a session: fewer peers, and fewer, shorter and narrower faults.
import { Dice } from '../../contract/dice.js';
import type { Scenario } from '../../contract/scenario.js';
import {
  FAULT_KEYS,
  isNetworkFault,
  type NetworkFault,
  sessionOf,
} from '../../contract/session.js';
import { withAnotherFault, withFaultMoved } from '../../generate/network.js';
import { removeFromScenario } from './remove-parts.js';
import { lower } from './shorten-time.js';
import type { Shrinker } from './shrinker.js';

/** Timing that was right by luck takes some tries to meet again with a part less. */
const RETIMINGS_MAX = 300;
/** A moved fault mostly keeps its part in the failure, and a new one seldom finds it. */
const MOVE_RATE = 0.7;

/** @param heir Who takes over its commands and faults, if anyone does. */
function withoutPeer(scenario: Scenario, gone: number, heir?: number): Scenario {
  const stays = (peer?: number) => peer !== gone || heir !== undefined;
  const renamed = <Peer extends number | undefined>(peer: Peer) => {
    const kept = peer === gone ? heir : peer;
    return (kept !== undefined && kept > gone ? kept - 1 : kept) as Peer;
  };
  return {
    ...scenario,
    peers: (scenario.peers as number) - 1,
    commands: scenario.commands
      .filter(({ peer }) => stays(peer))
      .map((command) => ({ ...command, peer: renamed(command.peer) })),
    network: scenario.network
      ?.filter(({ peer, to }) => stays(peer) && stays(to))
      .map((fault) => ({ ...fault, peer: renamed(fault.peer), to: renamed(fault.to) })),
  };
}

function withFewerPeers({ scenario, executor }: Shrinker): Scenario[] {
  const {
    server,
    peers: [fewest],
  } = sessionOf(executor.loaded.subject);
  if ((scenario.peers ?? 0) <= fewest) return [];
  const players = [...Array(scenario.peers).keys()].slice(Number(server)).reverse();
  return [undefined, ...players].flatMap((heir) =>
    players.filter((gone) => gone !== heir).map((gone) => withoutPeer(scenario, gone, heir)),
  );
}

export async function removePeers(shrinker: Shrinker): Promise<void> {
  while ((await shrinker.firstOf(withFewerPeers(shrinker).map((scenario) => ({ scenario })))) >= 0);
}

export const removeFaults = (shrinker: Shrinker) => removeFromScenario(shrinker, 'network');

export async function simplifyFaults(shrinker: Shrinker): Promise<void> {
  const count = shrinker.scenario.network?.length ?? 0;
  for (let place = count - 1; place >= 0; place--) {
    const { network = [], peers = 2 } = shrinker.scenario;
    let fault = network[place];
    // A change can take another fault with it. The next round has those that are left.
    if (network.length < count) return;
    const attempt = async (change: Partial<NetworkFault>) => {
      const changed = { ...fault, ...change };
      const isKept = await shrinker.attemptScenario({ network: network.with(place, changed) });
      if (isKept) fault = changed;
      return isKept;
    };
    if (fault.every) await attempt({ every: undefined });
    await lower(1, fault.ticks ?? 0, (ticks) => attempt({ ticks }));
    const end = fault.tick + (fault.ticks ?? 0);
    if (fault.type !== 'late-join')
      await lower(1, fault.ticks ?? 0, (ticks) => attempt({ tick: end - ticks, ticks }));
    await lower(0, fault.by ?? 0, (by) => attempt({ by: by || undefined }));
    for (let other = 0; other < peers && FAULT_KEYS[fault.type].includes('to'); other++) {
      if (fault.to === undefined) await attempt({ to: other });
      if (fault.to === undefined) await attempt({ peer: other, to: fault.peer });
    }
  }
}

/** Drops a peer, a fault or a command, and retimes the faults at random to make up for it. */
export async function retimeFaults(shrinker: Shrinker): Promise<void> {
  const session = sessionOf(shrinker.executor.loaded.subject);
  const dice = new Dice('retime');
  const candidates = function* () {
    const { scenario } = shrinker;
    const { network = [], commands, differences } = scenario;
    const smaller = [
      withFewerPeers(shrinker),
      network.length > 1
        ? network.map((_, at) => ({ ...scenario, network: network.toSpliced(at, 1) }))
        : [],
      commands.length > 1
        ? commands.map((_, at) => ({ ...scenario, commands: commands.toSpliced(at, 1) }))
        : [],
    ].filter((list) => list.length > 0);
    for (
      let left = network.length > 0 && smaller.length > 0 ? RETIMINGS_MAX : 0;
      left > 0;
      left--
    ) {
      const next: Scenario = { ...dice.pick(dice.pick(smaller)) };
      next.ticks += session.outageTicks;
      for (let changes = dice.between(1, 3); changes > 0; changes--) {
        if (dice.chance(MOVE_RATE)) next.network = withFaultMoved(session, next, dice);
        else {
          next.network = next.network?.toSpliced(dice.between(0, next.network.length - 1), 1);
          next.network = withAnotherFault(session, next, differences.filter(isNetworkFault), dice);
        }
      }
      yield { scenario: next };
    }
  };
  if (shrinker.maySearch) await shrinker.firstOf(candidates());
}
