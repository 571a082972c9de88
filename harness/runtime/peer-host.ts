import type { Subject } from '../contract/subject.js';
import { type Environment, installEnvironment } from '../differences/install-environment.js';
import { LiveMatch } from './live-match.js';
import { PhaseRecorder } from './phase-recorder.js';
import type { PeerCalls, Sighting, SightingCells } from './protocol.js';
import type { Pulse } from './pulse.js';
import { toCells } from './sighting-cells.js';
import { tuneEngine } from './tune-engine.js';

type Handlers = {
  [Name in keyof PeerCalls]: (
    argument: Parameters<PeerCalls[Name]>[0],
  ) => ReturnType<PeerCalls[Name]> | Promise<ReturnType<PeerCalls[Name]>>;
};

function engineName(): string {
  return process.versions.bun ? 'bun' : `node${Number.parseInt(process.versions.node, 10)}`;
}

/** One peer's process: its environment, its module instance and its one live simulation. */
export class PeerHost {
  private environment!: Environment;
  private subject!: Subject;
  private recorder!: PhaseRecorder;
  private match!: LiveMatch;
  private readonly sightings: Sighting[] = [];

  private readonly handlers: Handlers = {
    boot: (options) => {
      this.environment = installEnvironment(options);
      return { engine: engineName() };
    },
    load: async (url) => {
      await this.pulse.enter(0, 'import');
      this.environment.enter(0, 0, 0);
      this.recorder = new PhaseRecorder(this.environment);
      this.subject = (await import(url)).default;
      tuneEngine();
    },
    create: (options) => {
      const { environment, pulse, sightings, recorder } = this;
      this.match = new LiveMatch(options, environment, pulse, sightings, recorder);
      return this.match.create(this.subject);
    },
    play: (stretch) => this.match.play(stretch),
    call: ({ method, args }) => this.match.call(method, args),
    restore: ({ snapshot, tick }) => this.match.restore(snapshot, tick),
    observe: () => this.match.observeAfterCall(),
    digestParts: () => this.match.digestParts(),
    state: (partsLeftOut) => this.match.copyOfState(partsLeftOut),
    dispose: () => this.match.dispose(),
  };

  constructor(private readonly pulse: Pulse) {}

  answer(name: keyof PeerCalls, argument: unknown): unknown {
    return this.handlers[name](argument as never);
  }

  takeSightings(): SightingCells {
    return toCells(this.sightings.splice(0));
  }
}
