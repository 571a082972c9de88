import { Dice } from '../contract/dice.js';
import { plainTrial } from '../contract/property.js';
import { CLASSES, OWN_HASH, STATE_BYTES, type Trial } from '../contract/scenario.js';
import { focusOn, originOf } from '../diagnose/explain.js';
import { generateScenario } from '../generate/generate-scenario.js';
import { AT_IMPORT } from '../instrument/notes.js';
import { contentOf, sourcesOf } from '../load/digest-sources.js';
import type { EarlierVersion, Executor, PlayOptions } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import { playedOut } from '../play/referee.js';
import { shownPath } from '../plumbing/files.js';
import { diffState } from '../state/diff-state.js';
import { type ChangedLine, changedFiles } from './changes.js';
import { inEarlier, type Trees } from './checkout.js';
import { refusal } from './find-earlier.js';
import { OwnFields } from './own-fields.js';

/** Enough play to meet a game's usual objects, with and without their optional fields. */
const SURVEY = { matches: 8, shares: [0, 0.1, 0.4, 1] };

/** In a session, every second peer plays today's version. */
const versionOf = ({ peer }: { peer: number }) => peer % 2;

/** Plays the same few matches in every run, to see which fields each version has. */
async function surveyFields(executor: Executor, like: Trial, sources: string[]) {
  const { loaded } = executor;
  const own = new OwnFields(sources);
  const modes = Object.keys(loaded.subject.modes ?? {});
  const options = { isolation: 'warm', observesFromTick: Infinity } as const;
  for (let number = 0; number < SURVEY.matches; number++) {
    const recipe = { differences: [], mode: modes[number % modes.length], isFirst: number === 0 };
    const trial = plainTrial(like, generateScenario(loaded, recipe, new Dice(`survey ${number}`)));
    const scenario = await playedOut(executor, trial);
    await executor.use({ ...trial, scenario }, options, async (peers) => {
      const match = await peers.start(scenario);
      for (const share of SURVEY.shares) {
        await match.advanceTo(Math.ceil(share * scenario.ticks));
        own.see([await match.players[0].state(), await match.players[1].state()]);
      }
      return undefined;
    });
  }
  return own;
}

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
    const { between, trial, peerError } = failure;
    if (peerError && versionOf(peerError) === 0 && peerError.message.includes('ENOENT'))
      throw refusal(this.name, this.trees, peerError.message);
    if (between?.filter((seen) => versionOf(seen) === 0).length !== 1) return;
    const known = this.passedOver.length;
    const options = { isolation: 'warm', skim } as const;
    const isRestored = between.some((seen) => originOf(failure.logs, seen) !== 'create');
    // A restore can lose a field, so plain play tells more of which fields there are.
    if (isRestored) await executor.play(plainTrial(trial), { ...options, keepsStates: 'at-end' });
    const again = (await executor.play(trial, { ...options, focus: focusOn(between) })).failure;
    const pair = again?.between?.toSorted((a, b) => versionOf(a) - versionOf(b));
    if (!pair?.every(({ capture }) => capture) || this.passedOver.length > known) return;

    const [then, now] = pair.map(({ capture }) => capture?.state);
    const ignore = (keys: readonly string[]) =>
      keys.at(-1) === CLASSES && this.passedOver.includes(CLASSES);
    const manner = { exact: trial.exact, order: true, countMax: 1, ignore };
    if (diffState(then, now, manner).length > 0) {
      this.survey ??= surveyFields(executor, trial, this.sourceTexts());
      this.adopt(await this.survey, [then, now], isRestored);
    } else if (again?.kind === 'desync') {
      this.passOver(STATE_BYTES, 'The versions have other stateBytes(), so state() was compared.');
    } else if (this.hasOwnFields || pair.some(({ hash, digest }) => hash === digest)) {
      this.passOver(
        OWN_HASH,
        'hash() covers other fields in each version, so it was not compared.',
      );
    }
  }

  async changesBehind(executor: Executor, { trial, between }: Failure): Promise<string[]> {
    const focus = focusOn(between);
    const { failure, branches } = await executor.play(trial, { isolation: 'instance', focus });
    const placesOf = (version: number, counters: readonly number[], remark = '') =>
      counters.flatMap((counter) =>
        this.lines[version].flatMap((line) =>
          line.counters.includes(counter) ? line.place + remark : [],
        ),
      );
    const onTick = (failure?.between ?? [])
      .toSorted((a, b) => versionOf(b) - versionOf(a))
      .flatMap((seen) => placesOf(versionOf(seen), seen.capture?.branches ?? []));
    // With no line on that tick, the cause may lie in something that state() does not show.
    const taken = branches.flatMap((all) => [...all.keys()].filter((counter) => all[counter]));
    const places = [
      ...onTick,
      ...this.changedFiles().map(shownPath),
      ...placesOf(1, [AT_IMPORT], ' (at import)'),
      ...placesOf(1, onTick.length > 0 ? [] : taken, ' (on an earlier tick)'),
    ];
    return [...new Set(places)];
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

  private adopt(own: OwnFields, states: unknown[], isRestored: boolean): void {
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

  private sourceTexts(): string[] {
    const now = this.changedFiles();
    const data = [now.map((file) => inEarlier(this.trees, file)), now];
    return this.bundles.map((bundle, version) =>
      [...new Set([...sourcesOf(bundle), ...data[version]])].map(contentOf).join('\n'),
    );
  }
}
