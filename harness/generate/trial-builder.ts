import { Dice } from '../contract/dice.js';
import { isProcessDifference } from '../contract/differences.js';
import type { Scenario, Trial } from '../contract/scenario.js';
import { withoutBuilds } from '../differences/builds.js';
import { settingsForBatch } from '../differences/table.js';
import type { PlayableSubject } from '../play/executor.js';
import { playedOut } from '../play/referee.js';
import { type GivenMatch, generateScenario } from './generate-scenario.js';
import { generateTrial } from './generate-trial.js';
import type { Batch, RunLink, TrialSettings } from './trial-source.js';

/** Some are left off, since one difference can hide the bug that another would show. */
const DIFFERENCE_RATE = 0.7;
/** An earlier match costs as much as a third peer. */
const HISTORY_RATE = 0.3;
/** The batches of a default run. They have every built-in replaced; later ones vary that too. */
const FIRST_BATCHES = 4;
/** A run starts with short matches, in which a shallow bug is quick to find and to shrink. */
const EARLY_SCENARIOS = 8;

/** Chooses a numbered scenario's differences, environment and mode, whichever source its match is from. */
export class TrialBuilder {
  /** @param hasRoles Whether the simulation exchanges messages. */
  constructor(
    readonly loaded: PlayableSubject,
    readonly settings: TrialSettings,
    readonly hasRoles: boolean,
  ) {}

  /** A given match is rare, or real, and gets one chance. So no difference is left off by luck. */
  scenarioAt(
    batch: Pick<Batch, 'number' | 'firstScenario' | 'isShort'>,
    run: Pick<RunLink, 'timesMet'>,
    number: number,
    given?: GivenMatch,
  ): Scenario {
    const { loaded, settings, hasRoles } = this;
    const batchDice = new Dice(`${settings.seed}/batch ${batch.number}`);
    const dice = new Dice(`${settings.seed}/${number}`);
    const differences = withoutBuilds(settings.differences).filter((difference) => {
      // Only at first can the first peer be on its very first match.
      if (difference === 'history')
        return dice.chance(HISTORY_RATE) || number === batch.firstScenario;
      if (!isProcessDifference(difference)) return dice.chance(DIFFERENCE_RATE) || given;
      return batchDice.chance(DIFFERENCE_RATE) || batch.number < FIRST_BATCHES || given;
    });
    const modes = Object.keys(loaded.subject.modes ?? {});
    const recipe = {
      differences,
      environment: settingsForBatch(batch.number, run.timesMet('locale')),
      mode: modes[number % modes.length],
      hasRoles,
      isShort: batch.isShort || number < EARLY_SCENARIOS,
      isFirst: number === 0,
    };
    return generateScenario(loaded, recipe, dice, given);
  }

  /** Only play can tell what is legal, and when a match is over. */
  playOut(scenario: Scenario, { executor }: Pick<RunLink, 'executor'>): Promise<Scenario> {
    return playedOut(executor, this.trialOf(scenario, this.loaded.properties[0].name, 0));
  }

  trialOf(scenario: Scenario, property: string, number: number): Trial {
    const { seed, defect, exact, engine } = this.settings;
    const dice = new Dice(`${seed}/${property}/${number}`);
    const own = generateTrial(this.loaded, property, scenario, this.hasRoles, dice);
    return { ...own, defect, exact, engine };
  }
}
