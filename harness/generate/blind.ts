import { Dice } from '../contract/dice.js';
import { isProcessDifference } from '../contract/differences.js';
import { PLAIN_PROPERTY } from '../contract/property.js';
import type { MatchScript, Trial } from '../contract/scenario.js';
import { hasRoles } from '../contract/simulation.js';
import { ticksOf } from '../contract/subject.js';
import { settingsForBatch } from '../differences/table.js';
import { Executor, type PlayableSubject } from '../play/executor.js';
import type { GivenMatch } from './generate-scenario.js';
import { matchStart } from './generate-scenario.js';
import { generateTrial } from './generate-trial.js';
import { ExplorerLost, ExplorerPeer } from './guided/explorer-peer.js';
import { playInPair } from './play-in-pair.js';
import type { Batch, NumberedTrial, RunLink, TrialSettings, TrialSource } from './trial-source.js';

const DIFFERENCE_RATE = 0.7;
/** An earlier match costs as much as a third peer. */
const HISTORY_RATE = 0.3;
/** The batches of a default run. They have every built-in replaced; later ones vary that too. */
const FIRST_BATCHES = 4;
/** Warm peers can share a stale cache. So early in a run a used one sometimes meets a new one. */
const SCENARIOS_PER_NEW_PEER = 8;
const SCENARIOS_WITH_NEW_PEERS = 200;

const EARLY_SCENARIOS = 8;
const HISTORY_TICKS_MAX = 60;

/** Generates each scenario from the seed alone. It also builds the trials around others' matches. */
export class BlindSource implements TrialSource {
  /** @param methods The simulation's. */
  constructor(
    private readonly loaded: PlayableSubject,
    private readonly settings: TrialSettings,
    private readonly methods: readonly string[],
  ) {}

  async *trials(batch: Batch, run: RunLink): AsyncIterable<NumberedTrial> {
    const { loaded, settings } = this;
    const { legalCommands, isOver } = loaded.subject;
    // Only play can tell what is legal and when a match is over.
    const options = { key: '', defect: settings.defect };
    const explorer =
      (legalCommands || isOver) && new ExplorerPeer(loaded, options, settings.timeoutMs);
    const pair =
      legalCommands && hasRoles(new Set(this.methods)) && new Executor(loaded, settings.timeoutMs);
    try {
      for (let scenario = batch.firstScenario; scenario < batch.endScenario; scenario++) {
        for (const property of settings.properties) {
          if (!(await run.wants(property, scenario))) continue;
          const given = explorer && (await this.playOut(explorer, property, scenario, run));
          const trial = this.trialAt(batch, property, scenario, given);
          if (pair) {
            const dice = new Dice(`${settings.seed}/${property}/${scenario}/pair`);
            trial.scenario.commands = await playInPair(pair, trial, dice);
          }
          const newFirstPeer =
            trial.scenario.history.length > 0 &&
            property === PLAIN_PROPERTY &&
            scenario % SCENARIOS_PER_NEW_PEER === SCENARIOS_PER_NEW_PEER - 1 &&
            scenario < SCENARIOS_WITH_NEW_PEERS;
          yield { trial, scenario, options: { newFirstPeer } };
        }
      }
    } finally {
      explorer?.close();
      if (pair) pair.close();
    }
  }

  /** A match that is rare, or real, gets one chance. So no difference is left off by luck. */
  trialAround(batch: Batch, property: string, scenario: number, given: GivenMatch): Trial {
    return this.trialAt(batch, property, scenario, given, true);
  }

  trialAt(
    batch: Batch,
    property: string,
    scenario: number,
    given?: GivenMatch,
    isRare = false,
  ): Trial {
    const { loaded, settings, methods } = this;
    const { seed, defect, exact, engine } = settings;
    const batchDice = new Dice(`${seed}/batch ${batch.number}`);
    const dice = new Dice(`${seed}/${property}/${scenario}`);
    const differences = settings.differences.filter((difference) => {
      // Only at first can the first peer be on its very first match.
      if (difference === 'history')
        return dice.chance(HISTORY_RATE) || scenario === batch.firstScenario;
      if (!isProcessDifference(difference)) return dice.chance(DIFFERENCE_RATE) || isRare;
      return batchDice.chance(DIFFERENCE_RATE) || batch.number < FIRST_BATCHES || isRare;
    });
    const environment = settingsForBatch(batch.number);
    const recipe = {
      differences,
      environment,
      mode: this.modeOf(scenario),
      methods,
      isShort: batch.isShort || scenario < EARLY_SCENARIOS,
      isFirst: scenario === 0,
    };
    return { ...generateTrial(loaded, property, recipe, dice, given), defect, exact, engine };
  }

  private modeOf(scenario: number): string | undefined {
    const modes = Object.keys(this.loaded.subject.modes ?? {});
    return modes[scenario % modes.length];
  }

  private async playOut(explorer: ExplorerPeer, property: string, scenario: number, run: RunLink) {
    const { subject } = this.loaded;
    const mode = this.modeOf(scenario);
    const play = async (name: string, ticksMax: number): Promise<MatchScript> => {
      const key = `${this.settings.seed}/${property}/${scenario}/${name}`;
      try {
        return await explorer.call('playBlindly', { key, mode, ticksMax });
      } catch (error) {
        if (!(error instanceof ExplorerLost)) throw error;
        if (!error.match) run.warn(`A match failed once while it was generated. ${error.message}`);
        return (
          error.match ?? { ...matchStart(subject, mode, new Dice(key)), ticks: 0, commands: [] }
        );
      }
    };
    const match = await play('match', ticksOf(subject));
    return {
      match,
      earlier: [await play('history', Math.min(HISTORY_TICKS_MAX, ticksOf(subject)))],
    };
  }
}
