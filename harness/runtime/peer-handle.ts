import type { Difference } from '../contract/differences.js';
import { DIFFERENCES } from '../contract/differences.js';
import type { Peer } from '../contract/simulation.js';
import { createFloatUnit } from '../differences/fp/create-float-unit.js';
import { floatModeOf } from '../differences/fp/float-mode.js';
import type { MatchOptions } from './protocol.js';

interface Marks {
  mark(system: string): void;
  areWatched(): boolean;
}

/** The `peer` that a simulation is given, and what the simulation has told it. */
export class PeerHandle {
  readonly peer: Peer;
  readonly probes = new Map<string, number>();
  detected: string | undefined;
  repaired: string | undefined;
  private readonly fp;
  private readonly effects = new Set<string>();

  constructor(options: MatchOptions, marks: Marks) {
    const { seed, setup, mode, defect, index, differences, localPlayer, peers = 2 } = options;
    const { effects, probes } = this;
    const told = new Set(differences);
    // Asking for one of its own differences is all that shows that a subject has met it.
    told.has = (name) => {
      const isOn = differences.includes(name);
      if (isOn && !DIFFERENCES.includes(name as Difference)) effects.add(name);
      return isOn;
    };
    this.fp = createFloatUnit(floatModeOf(differences as Difference[]));
    this.peer = {
      seed,
      setup,
      mode,
      defect,
      index,
      count: peers,
      fp: this.fp,
      differences: told,
      get localPlayer() {
        if (differences.includes('local-player')) effects.add('local-player');
        return localPlayer;
      },
      mark: marks.mark,
      get watchesMarks() {
        return marks.areWatched();
      },
      reached: (probe) => void probes.set(probe, (probes.get(probe) ?? 0) + 1),
      detected: (reason) => {
        this.detected ??= String(reason);
      },
      repaired: (how) => {
        this.repaired = this.repaired === undefined ? String(how) : `${this.repaired}, ${how}`;
      },
    };
  }

  noteEffect(difference: Difference): void {
    this.effects.add(difference);
  }

  takeEffects(): string[] {
    return [...this.effects, ...this.fp.takeEffects()];
  }
}
