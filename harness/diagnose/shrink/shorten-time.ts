import type { MatchScript, TimedCommand, Trial } from '../../contract/scenario.js';
import { COMMAND_LISTS, ticksOf } from '../../contract/subject.js';
import type { Shrinker } from './shrinker.js';
import { mapPlanTicks, planTicks, withEarlierMatch } from './trials.js';

/** Three checkpoints of the usual length, by which a repair has been judged. */
const SLACK_TICKS = 30;
/** Enough for the exact tick in a usual match. A longer one gets closer in each round. */
const BISECTIONS_MAX = 12;

const moved = <Timed extends { tick: number }>(commands: Timed[], move: (tick: number) => number) =>
  commands.map((command) => ({ ...command, tick: Math.max(1, move(command.tick)) }));

function eventTicks({ scenario, plan }: Trial): number[] {
  const ticks = COMMAND_LISTS.flatMap((list) => scenario[list].map(({ tick }) => tick));
  const faults = scenario.network?.map(({ tick }) => tick) ?? [];
  return [...new Set([...ticks, ...faults, ...planTicks(plan)])].sort((a, b) => a - b);
}

function withTicksMoved({ scenario, plan }: Trial, move: (tick: number) => number): Partial<Trial> {
  const lists = COMMAND_LISTS.map((list) => [list, moved(scenario[list], move)]);
  const network = scenario.network && moved(scenario.network, move);
  return {
    scenario: { ...scenario, ...Object.fromEntries(lists), network },
    plan: mapPlanTicks(plan, move),
  };
}

/** Looks for the least number that works, given that `works` does. */
export async function lower(
  least: number,
  works: number,
  attempt: (value: number) => Promise<boolean>,
) {
  if (works <= least || (await attempt(least))) return;
  let [fails, best] = [least, works];
  for (let step = 0; step < BISECTIONS_MAX && best - fails > 1; step++) {
    const middle = step === 0 ? least + 1 : Math.floor((fails + best) / 2);
    if (await attempt(middle)) best = middle;
    else fails = middle;
  }
}

/** Drops what follows the failure, but leaves time for it to come later as commands go. */
export async function cutTailLoosely(shrinker: Shrinker): Promise<void> {
  const { scenario } = shrinker;
  const failureTick = shrinker.failure.tick;
  const lists = COMMAND_LISTS.map((list) => [
    list,
    scenario[list].filter(({ tick }) => tick <= failureTick),
  ]);
  const slack = Math.min(
    failureTick,
    Math.max(ticksOf(shrinker.executor.loaded.subject), failureTick / 8),
  );
  const ticks = Math.min(scenario.ticks, failureTick + Math.ceil(slack) + SLACK_TICKS);
  await shrinker.attemptScenario({ ...Object.fromEntries(lists), ticks });
}

/** Tries the commands with no idle tick between them. */
export function packTicks(shrinker: Shrinker): Promise<boolean> {
  const before = eventTicks(shrinker.best);
  const places = new Map(before.map((tick, place) => [tick, place]));
  const packed = (tick: number) => (places.get(tick) as number) + Math.min(before[0], 1);
  return shrinker.attempt(withTicksMoved(shrinker.best, packed));
}

async function closeGaps(shrinker: Shrinker): Promise<void> {
  await packTicks(shrinker);
  // From the last gap to the first, so that closing one leaves the places of the others.
  const ticks = eventTicks(shrinker.best);
  for (let index = ticks.length - 1; index >= 0; index--) {
    const trial = shrinker.best;
    const [start, end] = [ticks[index - 1] ?? 0, ticks[index]];
    if (end === undefined) continue;
    await lower(
      index === 0 || shrinker.executor.loaded.subject.legalCommands ? 1 : 0,
      end - start,
      (gap) =>
        shrinker.attempt(
          withTicksMoved(trial, (tick) => (tick < end ? tick : tick - (end - start - gap))),
        ),
    );
  }
}

export async function shortenTime(shrinker: Shrinker): Promise<void> {
  await closeGaps(shrinker);
  const attemptTicks = (ticks: number) => shrinker.attemptScenario({ ticks });
  const lastEventTick = Math.max(1, ...eventTicks(shrinker.best));
  // A repair is followed beyond the scenario's end, so its failure can come after that.
  if (shrinker.failure.tick > lastEventTick) await attemptTicks(lastEventTick);
  // So can a session's, which is judged once it has had time to settle.
  const isJudgedLater = shrinker.scenario.peers && shrinker.failure.tick > shrinker.scenario.ticks;
  await lower(
    isJudgedLater ? lastEventTick : Math.max(lastEventTick, shrinker.failure.tick),
    shrinker.scenario.ticks,
    attemptTicks,
  );

  for (const [index, match] of shrinker.scenario.history.entries()) {
    const atOnce = (commands: TimedCommand[] = []) => moved(commands, () => 1);
    const attempt = (change: Partial<MatchScript>) =>
      shrinker.attemptScenario(withEarlierMatch(shrinker.best, index, change).scenario);
    await attempt({
      commands: atOnce(match.commands),
      localCommands: atOnce(match.localCommands),
    });
    const { commands, localCommands = [] } = shrinker.scenario.history[index];
    const lastTick = Math.max(0, ...[...commands, ...localCommands].map(({ tick }) => tick));
    await lower(lastTick, match.ticks, (ticks) => attempt({ ticks }));
  }
}
