import { Dice } from '../../contract/dice.js';
import { tableOf } from '../../contract/subject.js';
import { SIMPLIFICATIONS } from '../../differences/table.js';
import { planArbitrary } from '../../generate/generate-trial.js';
import { removeFromScenario } from './remove-parts.js';
import { shrinkValue } from './shrink-value.js';
import type { Shrinker } from './shrinker.js';
import { commandLists, partsOf, withEarlierMatch } from './trials.js';

export async function simplifyArguments(shrinker: Shrinker): Promise<void> {
  const { subject } = shrinker.executor.loaded;
  for (const list of commandLists(shrinker.scenario)) {
    const now = () => list.get(shrinker.best);
    // From the end: a simpler command can make fewer labels, which takes later commands with it.
    for (let index = now().length - 1; index >= 0; index--) {
      const command = now()[index];
      // A legal command need have no arbitrary, and a cut may have taken this one with it.
      const arbitrary = command && tableOf(subject, list.table)[command.type];
      if (!arbitrary) continue;
      // A simpler argument may have made it illegal, and so taken it out.
      const isThere = () =>
        now()[index]?.tick === command.tick && now()[index].type === command.type;
      await shrinkValue(
        arbitrary,
        command.args,
        async (args) =>
          isThere() &&
          shrinker.attemptScenario(
            list.with(shrinker.best, now().with(index, { ...command, args })).scenario,
          ),
      );
    }
  }
}

/** Enough to draw a plan's rarer forms, which come about once in twelve. */
const NEW_PLANS = 24;

function newPlans({ best, executor }: Shrinker, notableTicks: number[]): unknown[] {
  const arbitrary = planArbitrary(executor.loaded, best.property, {
    ...best.scenario,
    notableTicks,
  });
  const dice = new Dice('plans');
  return Array.from({ length: NEW_PLANS }, () => dice.draw(arbitrary, 'The plan'));
}

/** A plan may have a part that only found the moment. One that is aimed there can do without it. */
export async function aimPlan(shrinker: Shrinker): Promise<void> {
  const { tick } = shrinker.failure;
  const ticks = [0, 0, 1, 1, 2, 3, 5].map((before) => Math.max(0, tick - before));
  for (const plan of newPlans(shrinker, ticks)) {
    if (partsOf(plan) < partsOf(shrinker.best.plan)) await shrinker.attempt({ plan });
  }
}

/** The reverse. An aimed plan holds on to every command that has a say in when the moment comes. */
export async function widenPlan(shrinker: Shrinker): Promise<void> {
  for (const plan of newPlans(shrinker, [0])) {
    if (partsOf(plan) > partsOf(shrinker.best.plan) && (await shrinker.attempt({ plan })))
      return simplifyPlan(shrinker);
  }
}

export async function simplifyPlan(shrinker: Shrinker): Promise<void> {
  const { property, scenario, plan } = shrinker.best;
  const arbitrary = planArbitrary(shrinker.executor.loaded, property, scenario);
  await shrinkValue(arbitrary, plan, (simpler) => shrinker.attempt({ plan: simpler }));
}

/** The seed, the setup, frames and delays. */
export async function simplifySettings(shrinker: Shrinker): Promise<void> {
  const { setup } = shrinker.executor.loaded.subject;
  if (shrinker.scenario.seed > 1) await shrinker.attemptScenario({ seed: 1 });
  if (setup) {
    await shrinkValue(setup, shrinker.scenario.setup, (simpler) =>
      shrinker.attemptScenario({ setup: simpler }),
    );
  }
  if (shrinker.scenario.stream) await shrinker.attemptScenario({ stream: undefined });
  for (const index of shrinker.scenario.history.keys()) {
    const { seed, setup } = shrinker.scenario;
    for (const change of [{ stream: undefined }, { seed }, { setup }])
      await shrinker.attemptScenario(withEarlierMatch(shrinker.best, index, change).scenario);
  }

  for (const simplify of SIMPLIFICATIONS) {
    await shrinker.attemptScenario({ environment: simplify(shrinker.scenario.environment) });
  }
  if (shrinker.scenario.localPlayers) await shrinker.attemptScenario({ localPlayers: undefined });
  if (shrinker.scenario.frames.length > 0) await shrinker.attemptScenario({ frames: [[]] });
  for (const only of shrinker.scenario.frames) {
    if (shrinker.scenario.frames.length > 1) await shrinker.attemptScenario({ frames: [only] });
  }
  const attemptDelays = (delays: number[]) => shrinker.attemptScenario({ delays });
  await removeFromScenario(shrinker, 'delays');
  const halved = () => shrinker.scenario.delays.map((delay) => delay >> 1);
  while (await attemptDelays(halved()));
}
