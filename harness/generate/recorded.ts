import type { MatchScript } from '../contract/scenario.js';
import type { TrialBuilder } from './trial-builder.js';
import type { Batch, NumberedScenario, RunLink, TrialSource } from './trial-source.js';

/** Gives each recording, whole, to every property. Their numbers start at 0. */
export class RecordedSource implements TrialSource {
  constructor(
    private readonly builder: TrialBuilder,
    private readonly matches: readonly MatchScript[],
  ) {}

  async *scenarios(batch: Batch, run: RunLink): AsyncIterable<NumberedScenario> {
    for (let number = batch.firstScenario; number < batch.endScenario; number++) {
      if (!(await run.wants(number))) return;
      const match = this.matches[number];
      const scenario = this.builder.scenarioAt(batch, run, number, { match, earlier: [match] });
      // Its moves were found legal with no delays, and a late message could make them illegal.
      if (this.builder.loaded.subject.legalCommands) scenario.delays = [];
      yield { scenario, number };
    }
  }
}
