// Covers: unregistered state, which fields ordinary play moves off their defaults, and idle commands.
import { Dice } from '../contract/dice.js';
import type { FieldSurvey } from '../contract/registry.js';
import type { Scenario } from '../contract/scenario.js';
import { generateScenario } from '../generate/generate-scenario.js';
import { haveEffect, type Played, playedOf } from '../play/effects.js';
import { playedOut } from '../play/referee.js';
import type { FieldLab } from './field-lab.js';

const MOMENTS_PER_SCENARIO = 4;
/** While some field has never been live, play goes on for up to this many times the budget. */
const OVERRUN_MAX = 4;
/** A type that has had no effect in so many scenarios is idle, or as good as. */
const SCENARIOS_PER_TYPE_MAX = 20;

function indexesOf(values: ArrayLike<unknown>): number[] {
  return Array.from(values, (_, index) => index).filter((index) => values[index]);
}

/** Most settings are read soon after the command that made their entity. */
function momentTicks({ commands, ticks }: Scenario, dice: Dice): number[] {
  const chosen = Array.from({ length: MOMENTS_PER_SCENARIO }, () => {
    const near = commands.length > 0 ? dice.pick(commands).tick : dice.between(0, ticks);
    return Math.min(near + dice.pick([0, 0, 3, 10, 25]), ticks);
  });
  return [...new Set(chosen)].sort((a, b) => a - b);
}

/** Gives the lab its moments. Returns the fields that left their default, and each scenario that played to its end. */
export async function surveyPlay(lab: FieldLab, seed: number, runs: number, dice: Dice) {
  const { loaded } = lab.executor;
  // Short matches: the audit reads every field on many ticks, and wants variety more than length.
  const recipe = {
    differences: [],
    mode: Object.keys(loaded.subject.modes ?? {})[0],
    isShort: true,
  };
  const survey = { leftDefault: new Set<number>(), outcomes: [] as Played[] };
  const unseen = new Set(lab.fields.keys());
  for (let run = 0; run < runs * (unseen.size > 0 ? OVERRUN_MAX : 1); run++) {
    const drawn = generateScenario(loaded, recipe, new Dice(`${seed}/audit/${run}`));
    const scenario = await playedOut(lab.executor, lab.trialOf(drawn));
    const failure = await lab.play(scenario, 0, async (player) => {
      const used = new Set<number>();
      await player.call('surveyFields');
      for (const tick of momentTicks(scenario, dice)) {
        await player.advanceTo(tick);
        const live = indexesOf(await lab.read(player));
        lab.moments.push({ scenario, tick, live, used });
        for (const field of live) unseen.delete(field);
      }
      await player.advanceTo(scenario.ticks);
      const { findings, leftDefault } = (await player.call('surveyFields')) as FieldSurvey;
      for (const finding of findings) lab.problems.add(finding);
      survey.outcomes.push(playedOf(lab.trialOf(scenario), [player.observations]));
      for (const field of indexesOf(leftDefault)) {
        used.add(field);
        survey.leftDefault.add(field);
      }
    });
    if (failure) {
      lab.problems.add(failure);
      break;
    }
  }
  return survey;
}

/** Whether some scenario plays otherwise without its commands of this type. */
export async function typeHasEffect(lab: FieldLab, type: string, outcomes: Played[]) {
  const isOfType = (command: { type: string }) => command.type === type;
  const using = outcomes.filter(({ trial }) => trial.scenario.commands.some(isOfType));
  for (const played of using.slice(0, SCENARIOS_PER_TYPE_MAX))
    if (await haveEffect(lab.executor, played, isOfType)) return true;
  return false;
}
