import { Dice } from '../contract/dice.js';
import { plainTrial } from '../contract/property.js';
import { CLASSES, OWN_HASH, STATE_BYTES, type Trial } from '../contract/scenario.js';
import { focusOn, originOf } from '../diagnose/explain.js';
import { generateScenario } from '../generate/generate-scenario.js';
import { AT_IMPORT } from '../instrument/notes.js';
import { contentOf, sourcesOf } from '../load/digest-sources.js';
import type { LoadedSubject } from '../load/load-subject.js';
import type { EarlierVersion, Executor } from '../play/executor.js';
import { playedOut } from '../play/referee.js';
import { shownPath } from '../plumbing/files.js';
import { diffState } from '../state/diff-state.js';
import { type ChangedLine, changedFiles } from './changes.js';
import { inEarlier } from './checkout.js';
import { type Earlier, refusal } from './find-earlier.js';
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

/**
 * Two versions of a game, and what play has shown of how their states correspond.
 *
 * @param both The earlier one first, as in `lines`.
 */
export function versionPair(
  name: string,
  earlier: Earlier,
  both: LoadedSubject[],
  lines: readonly ChangedLine[][],
) {
  const bundles = both.map(({ bundlePath }) => bundlePath);
  const ignored = both.map(({ subject }) => Object.keys(subject.ignore ?? {}));
  const passedOver = ignored.flat().filter((one) => !ignored.every((all) => all.includes(one)));
  const notes: string[] = [];
  const doubts: string[] = [];
  let files: string[] | undefined;
  const otherFiles = () => (files ??= changedFiles(earlier, bundles));
  let survey: Promise<OwnFields> | undefined;
  let hasOwnFields = false;

  function passOver(pattern: string, note: string): void {
    if (passedOver.includes(pattern)) return;
    passedOver.push(pattern);
    notes.push(note);
  }

  function adopt(own: OwnFields, states: unknown[], isRestored: boolean): void {
    const { fields, hasOwnClass } = own.compare(states, isRestored);
    for (const { pattern, owner } of fields) {
      const version = owner === 0 ? name : 'the working tree';
      passOver(pattern, `Only ${version} has the field ${pattern}, so it was not compared.`);
    }
    if (hasOwnClass)
      passOver(
        CLASSES,
        'The versions have other classes, so objects were compared by their fields alone.',
      );
    hasOwnFields ||= fields.length > 0;
    if (fields.length > 0 && !own.shareAValue)
      doubts.push(`its state has no field in common with that of ${name}.`);
  }

  function sourceTexts(): string[] {
    const now = otherFiles();
    const data = [now.map((file) => inEarlier(earlier, file)), now];
    return bundles.map((bundle, version) =>
      [...new Set([...sourcesOf(bundle), ...data[version]])].map(contentOf).join('\n'),
    );
  }

  return {
    id: earlier.id,
    name,
    bundlePath: bundles[0],
    versions: both.map(({ subject: { version } }) => (version === undefined ? null : `${version}`)),
    passedOver,
    notes,
    doubts,

    linesRun(branches) {
      const hasRun = ({ counters }: ChangedLine) =>
        counters.some((counter) => counter === AT_IMPORT || branches.has(counter));
      const places = (ran: boolean) =>
        lines[1].filter((line) => hasRun(line) === ran).map(({ place }) => place);
      return { linesRun: places(true), linesNotRun: places(false) };
    },

    async learnFrom(executor, failure, { skim }) {
      const { between, trial, peerError } = failure;
      if (peerError && versionOf(peerError) === 0 && peerError.message.includes('ENOENT'))
        throw refusal(name, earlier, peerError.message);
      if (between?.filter((seen) => versionOf(seen) === 0).length !== 1) return;
      const known = passedOver.length;
      const options = { isolation: 'warm', skim } as const;
      const isRestored = between.some((seen) => originOf(failure.logs, seen) !== 'create');
      // A restore can lose a field, so plain play tells more of which fields there are.
      if (isRestored) await executor.play(plainTrial(trial), { ...options, keepsStates: 'at-end' });
      const again = (await executor.play(trial, { ...options, focus: focusOn(between) })).failure;
      const pair = again?.between?.toSorted((a, b) => versionOf(a) - versionOf(b));
      if (!pair?.every(({ capture }) => capture) || passedOver.length > known) return;

      const [then, now] = pair.map(({ capture }) => capture?.state);
      const ignore = (keys: readonly string[]) =>
        keys.at(-1) === CLASSES && passedOver.includes(CLASSES);
      const manner = { exact: trial.exact, order: true, countMax: 1, ignore };
      if (diffState(then, now, manner).length > 0) {
        survey ??= surveyFields(executor, trial, sourceTexts());
        adopt(await survey, [then, now], isRestored);
      } else if (again?.kind === 'desync') {
        passOver(STATE_BYTES, 'The versions have other stateBytes(), so state() was compared.');
      } else if (hasOwnFields || pair.some(({ hash, digest }) => hash === digest)) {
        passOver(OWN_HASH, 'hash() covers other fields in each version, so it was not compared.');
      }
    },

    async changesBehind(executor, { trial, between }) {
      const focus = focusOn(between);
      const { failure, branches } = await executor.play(trial, { isolation: 'instance', focus });
      const placesOf = (version: number, counters: readonly number[], remark = '') =>
        counters.flatMap((counter) =>
          lines[version].flatMap((line) =>
            line.counters.includes(counter) ? line.place + remark : [],
          ),
        );
      const onTick = (failure?.between ?? [])
        .toSorted((a, b) => versionOf(b) - versionOf(a))
        .flatMap((seen) => placesOf(versionOf(seen), seen.capture?.branches ?? []));
      // With no line on that tick, the cause may lie in something that state() does not show.
      const places = [
        ...onTick,
        ...otherFiles().map(shownPath),
        ...placesOf(1, [AT_IMPORT], ' (at import)'),
        ...placesOf(1, onTick.length > 0 ? [] : [...branches], ' (on an earlier tick)'),
      ];
      return [...new Set(places)];
    },
  } satisfies EarlierVersion;
}
