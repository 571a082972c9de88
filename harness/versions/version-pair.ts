import { Dice } from '../contract/dice.js';
import { plainTrial } from '../contract/property.js';
import { CLASSES, OWN_HASH, STATE_BYTES, type Trial } from '../contract/scenario.js';
import { focusOn, originOf } from '../diagnose/explain.js';
import { generateScenario } from '../generate/generate-scenario.js';
import { AT_IMPORT } from '../instrument/count-branches.js';
import { contentOf, sourcesOf } from '../load/digest-sources.js';
import type { EarlierVersion, Executor, PlayOptions } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import { playedOut } from '../play/referee.js';
import { shownPath } from '../plumbing/files.js';
import { diffState } from '../state/diff-state.js';
import { type ChangedLine, changedFiles } from './changes.js';
import { inEarlier, type Trees } from './checkout.js';
import { OwnFields } from './own-fields.js';

/** Enough play to meet a game's usual objects, with and without their optional fields. */
const SURVEY = { matches: 8, statesEach: 4 };

type Facts = Pick<EarlierVersion, 'id' | 'name' | 'versions' | 'passedOver' | 'notes' | 'doubts'>;

/** Two versions of a game, and what play has shown of how their states correspond. */
export class VersionPair implements EarlierVersion {
  declare readonly id: string;
  declare readonly name: string;
  declare readonly versions: Facts['versions'];
  declare readonly passedOver: string[];
  declare readonly notes: string[];
  declare readonly doubts: string[];
  readonly bundlePath: string;
  private files: string[] | undefined;
  private survey: Promise<OwnFields> | undefined;
  private hasOwnFields = false;

  /** @param bundles The earlier one first, as in `lines`. */
  constructor(
    facts: Facts,
    private readonly trees: Trees,
    private readonly bundles: readonly string[],
    private readonly lines: readonly ChangedLine[][],
  ) {
    Object.assign(this, facts);
    [this.bundlePath] = bundles;
  }

  linesRun(branches: ReadonlySet<number>) {
    const hasRun = ({ counters }: ChangedLine) =>
      counters.some((counter) => counter === AT_IMPORT || branches.has(counter));
    const places = (ran: boolean) =>
      this.lines[1].filter((line) => hasRun(line) === ran).map(({ place }) => place);
    return { linesRun: places(true), linesNotRun: places(false) };
  }

  async learnFrom(executor: Executor, failure: Failure, { skim }: PlayOptions): Promise<void> {
    const { between, trial } = failure;
    if (between === undefined || between[0].peer === between[1].peer) return;
    const known = this.passedOver.length;
    const again = (await executor.play(trial, { isolation: 'warm', skim, focus: focusOn(between) }))
      .failure;
    const pair = again?.between?.toSorted((a, b) => a.peer - b.peer);
    if (!again || !pair?.every(({ capture }) => capture) || this.passedOver.length > known) return;
    const states = pair.map(({ capture }) => capture?.state);

    const ignore = (keys: readonly string[]) =>
      keys.at(-1) === CLASSES && this.passedOver.includes(CLASSES);
    if (
      diffState(states[0], states[1], { exact: trial.exact, order: true, countMax: 1, ignore })
        .length === 0
    ) {
      const lacksHash = pair.some(({ hash, digest }) => hash === digest);
      if (again.kind === 'desync')
        this.passOver(
          STATE_BYTES,
          'The versions lay their bytes out differently, so state() was compared.',
        );
      else if (lacksHash || this.hasOwnFields)
        this.passOver(
          OWN_HASH,
          'hash() was not compared, since it covers other fields in each version.',
        );
      return;
    }
    this.survey ??= this.surveyFields(executor, trial);
    const isRestored = pair.some((seen) => originOf(again.logs, seen) !== 'create');
    this.adopt(await this.survey, states, isRestored);
  }

  async changesBehind(executor: Executor, { trial, between }: Failure): Promise<string[]> {
    const focus = focusOn(between);
    const { failure, branches } = await executor.play(trial, { isolation: 'instance', focus });
    const among = (lines: readonly ChangedLine[], ran: (counter: number) => unknown) =>
      lines.filter(({ counters }) => counters.some(ran)).map(({ place }) => place);
    const onTick = (failure?.between ?? [])
      .toSorted((a, b) => b.peer - a.peer)
      .flatMap(({ peer, capture }) =>
        among(this.lines[Math.min(peer, 1)], (counter) => capture?.branches.includes(counter)),
      );
    const files = this.changedFiles().map(shownPath);
    if (onTick.length > 0) return [...new Set(onTick), ...files];
    // Then it lies in a constant, or in something that state() does not show.
    const earlier = [
      ...among(this.lines[1], (counter) => branches.some((taken) => taken[counter])),
      ...among(this.lines[1], (counter) => counter === AT_IMPORT),
    ];
    return [
      ...files,
      ...Array.from(new Set(earlier), (place) => `${place} (ran before this tick)`),
    ];
  }

  private changedFiles(): string[] {
    this.files ??= changedFiles(this.trees, this.bundles);
    return this.files;
  }

  private passOver(pattern: string, note: string): void {
    if (this.passedOver.includes(pattern)) return;
    this.passedOver.push(pattern);
    this.notes.push(note);
  }

  private adopt(own: OwnFields, states: unknown[], isRestored = false): void {
    const { fields, hasOwnClass } = own.compare(states, isRestored);
    for (const { pattern, owner } of fields) {
      const version = owner === 0 ? this.name : 'the working tree';
      this.passOver(pattern, `Only ${version} has the field ${pattern}, so it was not compared.`);
    }
    if (hasOwnClass)
      this.passOver(
        CLASSES,
        'The versions have other classes, so objects were compared by their fields alone.',
      );
    this.hasOwnFields ||= fields.length > 0;
    if (fields.length > 0 && !own.shareAValue)
      this.doubts.push(`its state has no field in common with that of ${this.name}.`);
  }

  /** Plays the same few matches in every run, to see which fields each version has. */
  private async surveyFields(executor: Executor, like: Trial): Promise<OwnFields> {
    const data = [
      this.changedFiles().map((file) => inEarlier(this.trees, file)),
      this.changedFiles(),
    ];
    const own = new OwnFields(
      this.bundles.map((bundle, version) =>
        [...new Set([...sourcesOf(bundle), ...data[version]])].map(contentOf).join('\n'),
      ),
    );
    const { loaded } = executor;
    const modes = Object.keys(loaded.subject.modes ?? {});
    for (let number = 0; number < SURVEY.matches; number++) {
      const recipe = { differences: [], mode: modes[number % modes.length], isFirst: number === 0 };
      const drawn = plainTrial(
        like,
        generateScenario(loaded, recipe, new Dice(`survey ${number}`)),
      );
      const trial = { ...drawn, scenario: await playedOut(executor, drawn) };
      await executor.use(
        trial,
        { isolation: 'warm', observesFromTick: Infinity },
        async (peers) => {
          const match = await peers.start(trial.scenario);
          for (let step = 0; step < SURVEY.statesEach; step++) {
            await match.advanceTo(
              Math.ceil(trial.scenario.ticks * (step / (SURVEY.statesEach - 1)) ** 2),
            );
            own.see([await match.players[0].state(), await match.players[1].state()]);
          }
          return undefined;
        },
      );
    }
    return own;
  }
}
