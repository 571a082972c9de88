// The guided search for sessions. One peer alone shows nothing of its netcode, so there is no explorer:
// each scenario is compared, and one that reached something new is varied.
import { Dice } from '../contract/dice.js';
import { matchOf, type Scenario } from '../contract/scenario.js';
import { fitNetwork, isNetworkFault, sessionOf } from '../contract/session.js';
import type { Outcome } from '../play/outcome.js';
import type { GivenMatch } from './generate-scenario.js';
import { type Moment, withAnotherFault, withFaultMoved } from './network.js';
import type { TrialBuilder } from './trial-builder.js';
import type { Batch, NumberedScenario, RunLink, TrialSource } from './trial-source.js';

/** A batch starts with this many new scenarios, and goes on with this share, so as not to stay in a rut. */
const FRESH = { first: 12, rate: 0.25 };
/** A position that has stood for longer than this many of its usual steps was waiting for something. */
const STALL_STEPS = 3;
/** The rarest of this many features is gone on from. */
const TOURNAMENT = 6;
/** A few changes keep what was rare. Most add or move a fault, since bugs lie where two faults meet. */
const CHANGES = { most: 4, ways: ['add', 'add', 'add', 'move', 'move', 'drop', 'commands'] };

/** With no `ticks`, a session is at times played on for this long, since counters wrap and buffers fill. */
const LONG = { rate: 0.01, ticks: [600, 1200, 4500] };

interface Kept {
  scenario: Scenario;
  recoveries: Moment[];
}

/** The first session that had a feature, and how many have had it or been varied from that one. */
interface Cell {
  kept: Kept;
  uses: number;
}

type Match = GivenMatch['match'];

const sessionIn = (scenario: Scenario) => ({
  ...matchOf(scenario),
  delays: scenario.delays,
  network: scenario.network,
});

function pickRare(cells: Map<unknown, Cell>, dice: Dice): Kept {
  const all = [...cells.values()];
  const rivals = Array.from({ length: TOURNAMENT }, () => dice.pick(all));
  const cell = rivals.reduce((rarest, one) => (one.uses < rarest.uses ? one : rarest));
  cell.uses++;
  return cell.kept;
}

const sizeOf = (count: number) => Math.ceil(Math.log2(1 + Math.abs(count)));

/** Where a peer's position moves again after a stall, and by how much. */
function recoveriesIn({ logs }: Outcome): (Moment & { stall: number; jump: number })[] {
  return logs.flatMap((log, peer) => {
    const moves = log.filter(({ position }, at) => at === 0 || position !== log[at - 1].position);
    const gaps = moves.slice(1).map(({ tick, position = 0 }, at) => ({
      ...{ tick, peer },
      stall: tick - moves[at].tick,
      jump: position - (moves[at].position ?? 0),
    }));
    const usual = gaps.map(({ stall }) => stall).sort((a, b) => a - b)[gaps.length >> 1];
    return gaps.filter(({ stall }) => stall > STALL_STEPS * usual);
  });
}

/** What tells sessions apart: the code that ran, how often each probe fired, and how each fault was got over. */
function featuresOf(
  { network = [] }: Scenario,
  outcome: Outcome,
  recoveries: ReturnType<typeof recoveriesIn>,
) {
  const features = new Set<string | number>(outcome.branches);
  for (const [probe, times] of outcome.probes) features.add(`${probe} ${sizeOf(times)}`);
  for (const { tick, stall, jump } of recoveries) {
    const causes = network.filter((fault) => fault.tick <= tick).slice(-2);
    features.add(`${causes.map(({ type }) => type)} ${sizeOf(stall) >> 1} ${sizeOf(jump) >> 1}`);
  }
  return features;
}

/** The match with its second half, and the faults of that, so much later. */
function postponed(match: Match, gap: number): Match {
  const moved = <Timed extends { tick: number }>(list: Timed[] = []) =>
    list.map((one) =>
      one.tick > Math.ceil(match.ticks / 2) ? { ...one, tick: one.tick + gap } : one,
    );
  return {
    ...match,
    ticks: match.ticks + gap,
    commands: moved(match.commands),
    network: moved(match.network),
  };
}

export class GuidedSessions implements TrialSource {
  constructor(private readonly builder: TrialBuilder) {}

  async *scenarios(batch: Batch, run: RunLink): AsyncIterable<NumberedScenario> {
    const { builder } = this;
    const dice = new Dice(`${builder.settings.seed}/sessions ${batch.number}`);
    const cells = new Map<string | number, Cell>();
    for (let number = batch.firstScenario; number < batch.endScenario; number++) {
      if (!(await run.wants(number)) || run.spent() >= 1) return;
      const fresh = () => builder.scenarioAt(batch, run, number);
      const isFresh =
        number < batch.firstScenario + FRESH.first || cells.size === 0 || dice.chance(FRESH.rate);
      const usual = isFresh ? sessionIn(fresh()) : this.vary(pickRare(cells, dice), fresh, dice);
      const isLong = builder.loaded.subject.ticks === undefined && dice.chance(LONG.rate);
      const match = isLong ? postponed(usual, dice.pick(LONG.ticks)) : usual;
      // As a given match, each has the same machine differences, and so needs no other process.
      const scenario = await builder.playOut(
        builder.scenarioAt(batch, run, number, { match }),
        run,
      );
      yield { scenario, number };

      // To go on from a long one would make most of the batch long.
      if (isLong || !run.firstOutcome) continue;
      const recoveries = recoveriesIn(run.firstOutcome);
      for (const feature of featuresOf(scenario, run.firstOutcome, recoveries)) {
        const cell = cells.get(feature) ?? { uses: 0, kept: { scenario, recoveries } };
        cells.set(feature, cell);
        cell.uses++;
      }
    }
  }

  private vary({ scenario, recoveries }: Kept, fresh: () => Scenario, dice: Dice): Match {
    const session = sessionOf(this.builder.loaded.subject);
    const types = this.builder.settings.differences.filter(isNetworkFault);
    let match = sessionIn(scenario);
    for (let left = dice.between(1, CHANGES.most); left > 0; left--) {
      const way = dice.pick(CHANGES.ways);
      const { network: faults = [] } = match;
      if (way === 'commands' || types.length === 0) {
        // Another match's commands, start and peers meet the same faults.
        match = { ...matchOf(fresh()), delays: match.delays, network: faults };
        match.network = fitNetwork(session, match);
      } else if (way === 'add')
        match.network = withAnotherFault(session, match, types, dice, recoveries);
      else if (way === 'move') match.network = withFaultMoved(session, match, dice);
      else match.network = faults.toSpliced(dice.between(0, faults.length - 1), 1);
    }
    return match;
  }
}
