import { isDeepStrictEqual } from 'node:util';
import { byTick, type Scenario, type TimedCommand } from '../contract/scenario.js';
import type { PeerObservation } from '../runtime/protocol.js';
import { showValue } from '../state/show-value.js';
import type { FailureFacts } from './failure.js';

type Events = FailureFacts['events'];

/** What a case does not tell of a match: what its property added, and what the peers said. */
export function matchEvents(
  stored: Scenario,
  { scenario, faultyPeer }: { scenario: Scenario; faultyPeer?: number },
  observations: readonly PeerObservation[],
): Events {
  const added = (list: 'commands' | 'faults', kind: 'command' | 'fault', peer: number): Events => {
    const isStored = (command: TimedCommand) =>
      stored[list].some(
        (other) => other.tick === command.tick && isDeepStrictEqual(other, command),
      );
    return (scenario[list] === stored[list] ? [] : scenario[list])
      .filter((command) => !isStored(command))
      .map(({ tick, type, args }) => {
        const action = args === undefined ? type : `${type} ${showValue(args).text}`;
        return { tick, peer, kind, action };
      });
  };
  const said: Events = [];
  // A session's check fires on every tick from then on, and only the first of those is news.
  const alarmed = new Set<number>();
  for (const { tick, peer, detected, repaired } of observations) {
    if (detected !== undefined && !alarmed.has(peer))
      said.push({ tick, peer, kind: 'detection', action: detected });
    if (detected !== undefined && scenario.peers) alarmed.add(peer);
    if (repaired !== undefined) alarmed.delete(peer);
    if (repaired !== undefined) said.push({ tick, peer, kind: 'repair', action: repaired });
  }
  return [
    ...added('commands', 'command', 0),
    ...(faultyPeer === undefined ? [] : added('faults', 'fault', faultyPeer)),
    ...said,
  ].sort(byTick);
}
