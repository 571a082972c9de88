// Covers: unregistered state, which fields ordinary play moves off their defaults, and idle commands.
import type { Dice } from '../contract/dice.js';
import type { FieldSurvey } from '../contract/registry.js';
import type { Scenario } from '../contract/scenario.js';
import { haveEffect, type Played, playedOf } from '../play/effects.js';
import type { FieldLab } from './field-lab.js';
import type { Moment } from './moments.js';

const MOMENTS_PER_SCENARIO = 4;
/** While some field has never been live, play goes on for up to this many times the budget. */
const OVERRUN_MAX = 4;
/** A type that has had no effect in so many scenarios is idle, or as good as. */
const SCENARIOS_PER_TYPE_MAX = 20;

export interface PlaySurvey {
  moments: Moment[];
  leftDefault: Set<number>;
  /** Each scenario that played to its end. */
  outcomes: Played[];
  problems: string[];
}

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

export async function surveyPlay(
  lab: FieldLab,
  scenarioFor: (run: number) => Promise<Scenario>,
  runs: number,
  dice: Dice,
): Promise<PlaySurvey> {
  const survey: PlaySurvey = {
    moments: [],
    leftDefault: new Set(),
    outcomes: [],
    problems: [],
  };
  const unseen = new Set(lab.fields.keys());
  for (let run = 0; run < runs * (unseen.size > 0 ? OVERRUN_MAX : 1); run++) {
    const scenario = await scenarioFor(run);
    const failure = await lab.play(scenario, 0, async (player) => {
      const used = new Set<number>();
      await player.call('surveyFields');
      for (const tick of momentTicks(scenario, dice)) {
        await player.advanceTo(tick);
        const live = indexesOf(await lab.read(player));
        survey.moments.push({ scenario, tick, live, used });
        for (const field of live) unseen.delete(field);
      }
      await player.advanceTo(scenario.ticks);
      const { findings, leftDefault } = (await player.call('surveyFields')) as FieldSurvey;
      survey.problems.push(...findings);
      survey.outcomes.push(playedOf(lab.trialOf(scenario), [player.observations]));
      for (const field of indexesOf(leftDefault)) {
        used.add(field);
        survey.leftDefault.add(field);
      }
    });
    if (failure) {
      survey.problems.push(failure);
      break;
    }
  }
  return survey;
}

/** Whether some scenario plays otherwise without its commands of this type. */
export async function typeHasEffect(lab: FieldLab, type: string, { outcomes }: PlaySurvey) {
  const isOfType = (command: { type: string }) => command.type === type;
  const using = outcomes.filter(({ trial }) => trial.scenario.commands.some(isOfType));
  for (const played of using.slice(0, SCENARIOS_PER_TYPE_MAX))
    if (await haveEffect(lab.executor, played, isOfType)) return true;
  return false;
}
