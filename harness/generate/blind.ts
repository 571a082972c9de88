import { Dice } from '../contract/dice.js';
import { PLAIN_PROPERTY } from '../contract/property.js';
import type { MatchScript } from '../contract/scenario.js';
import { hasRoles } from '../contract/simulation.js';
import { ticksOf } from '../contract/subject.js';
import { Executor } from '../play/executor.js';
import { ExplorerLost, ExplorerPeer } from './explorer-peer.js';
import { matchStart } from './generate-scenario.js';
import { playInPair } from './play-in-pair.js';
import type { TrialBuilder } from './trial-builder.js';
import type { Batch, NumberedTrial, RunLink, TrialSource } from './trial-source.js';

/** Warm peers can share a stale cache. So early in a run a used one sometimes meets a new one. */
const SCENARIOS_PER_NEW_PEER = 8;
const SCENARIOS_WITH_NEW_PEERS = 200;

const HISTORY_TICKS_MAX = 60;

/** Generates each scenario from the seed alone. */
export class BlindSource implements TrialSource {
  constructor(private readonly builder: TrialBuilder) {}

  async *trials(batch: Batch, run: RunLink): AsyncIterable<NumberedTrial> {
    const { builder } = this;
    const { loaded, settings } = builder;
    const { legalCommands, isOver } = loaded.subject;
    // Only play can tell what is legal and when a match is over.
    const options = { key: '', defect: settings.defect };
    const explorer =
      (legalCommands || isOver) && new ExplorerPeer(loaded, options, settings.timeoutMs);
    const pair =
      legalCommands &&
      hasRoles(new Set(builder.methods)) &&
      new Executor(loaded, settings.timeoutMs);
    try {
      for (let scenario = batch.firstScenario; scenario < batch.endScenario; scenario++) {
        for (const property of settings.properties) {
          if (!(await run.wants(property, scenario))) continue;
          const given = explorer && (await this.playOut(explorer, property, scenario, run));
          // A peer that is alone may give up early, so its match says nothing of the length.
          if (pair && given) given.match.ticks = ticksOf(loaded.subject);
          const trial = builder.trialAt(batch, property, scenario, given);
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

  private async playOut(explorer: ExplorerPeer, property: string, scenario: number, run: RunLink) {
    const { subject } = this.builder.loaded;
    const mode = this.builder.modeOf(scenario);
    const play = async (name: string, ticksMax: number): Promise<MatchScript> => {
      const key = `${this.builder.settings.seed}/${property}/${scenario}/${name}`;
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
