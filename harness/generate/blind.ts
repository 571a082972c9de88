import type { TrialBuilder } from './trial-builder.js';
import type { Batch, NumberedScenario, RunLink, TrialSource } from './trial-source.js';

/** Generates each scenario from the seed alone. */
export class BlindSource implements TrialSource {
  constructor(private readonly builder: TrialBuilder) {}

  /** @param share Of the batch's work, at which it ends. */
  async *scenarios(batch: Batch, run: RunLink, share = 1): AsyncIterable<NumberedScenario> {
    const { builder } = this;
    for (let number = batch.firstScenario; number < batch.endScenario; number++) {
      if (!(await run.wants(number)) || run.spent() >= share) return;
      yield {
        scenario: await builder.playOut(builder.scenarioAt(batch, run, number), run),
        number,
      };
    }
  }
}
