import type { Dice } from '../../contract/dice.js';
import { type MatchScript, TICKS_MAX } from '../../contract/scenario.js';
import type { Subject } from '../../contract/subject.js';
import { copyOfArguments } from '../../contract/tagged-json.js';
import { LabelSlots } from '../../load/label-slots.js';
import type { ExtensionHost } from '../../runtime/host.js';
import { checkCallOfFailure } from '../../runtime/legal.js';
import type { PeerMatch } from '../../runtime/match.js';
import { matchStart } from '../generate-scenario.js';
import { LiveValues } from '../live-values.js';
import { Features } from './features.js';
import { type MatchStart, Playthrough, scriptOf, type Tools } from './playthrough.js';
import { StateSampler } from './state-sampler.js';
import { WorkMeter } from './work-meter.js';

/** A scenario that is worth comparing. */
export interface Find {
  match: MatchScript;
  notableTicks: number[];
  /** It calls something that machines differ in, which no compared scenario has. */
  isUrgent?: boolean;
  /** It is long only so that counters wrap. */
  isQuiet?: boolean;
  /** What went wrong while it was explored, if anything did. */
  trouble?: string;
}

/** Each is compared, so a game that throws everywhere must not use up the run. */
const CRASHES_MAX = 8;

/** Plays an explorer's matches, and keeps their crashes. */
export class Workshop implements Tools {
  readonly subject: Subject;
  readonly labels: LabelSlots;
  readonly features = new Features();
  readonly sampler: StateSampler;
  readonly live = new LiveValues();
  readonly meter: WorkMeter;
  readonly direct = new Set<string>();
  journal: string | undefined;
  /** Those that have not been handed over yet. */
  readonly crashes: Find[] = [];
  private readonly crashSites = new Set<string>();

  constructor(
    private readonly host: ExtensionHost,
    readonly dice: Dice,
    private readonly options: { defect: string | undefined; hasUncountedCode: boolean },
  ) {
    this.subject = host.subject;
    this.labels = new LabelSlots(host.subject);
    this.sampler = new StateSampler(this.features, Object.keys(host.subject.ignore ?? {}));
    this.meter = new WorkMeter(options.hasUncountedCode);
  }

  startMatch({ seed, setup, mode }: MatchScript): PeerMatch {
    const { defect } = this.options;
    return this.host.startMatch({ seed, setup: copyOfArguments(setup), mode, defect });
  }

  newStart(): MatchStart {
    const { subject } = this;
    const mode = this.dice.pick(Object.keys(subject.modes ?? {}));
    return { ...matchStart(subject, mode, this.dice), ticksMax: subject.ticks ?? TICKS_MAX };
  }

  /** Plays one match from its start to `dispose`. A throw ends it, and is kept as a crash. */
  async play(start: MatchStart, drive: (play: Playthrough) => Promise<void>) {
    const { features, meter } = this;
    const play = new Playthrough(this, start);
    const { match, peer } = play;
    features.startMatch();
    const keepCrash = (error: Error) => {
      if (error?.name === 'InputError') throw error;
      checkCallOfFailure(peer.system, match.ticks, `${error}`);
      // A match with gaps may not repeat its crash, so it must not stand in for one that would.
      const site = `${match.hasGaps} ${/\n\s+at .*/.exec(String(error?.stack))}`;
      if (this.crashSites.has(site) || this.crashSites.size >= CRASHES_MAX) return;
      this.crashSites.add(site);
      this.crashes.push({ match: scriptOf(match), notableTicks: [], trouble: `${error}` });
    };
    await peer
      .create()
      .then(() => drive(play))
      .catch(keepCrash);
    const [work, ownWork] = [meter.workOf(play), peer.work];
    const usage = await peer.dispose().catch(keepCrash);
    meter.chargeMatch(work + (usage?.work ?? ownWork) - ownWork);
    return match;
  }
}
