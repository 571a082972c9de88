import { appendFileSync, writeFileSync } from 'node:fs';
import type { MatchScript } from '../../contract/scenario.js';
import type { Command } from '../../contract/simulation.js';
import { copyOfArguments, toTagged } from '../../contract/tagged-json.js';
import type { PeerMatch, Pending } from '../../runtime/match.js';
import { andThen } from '../../runtime/match.js';
import type { WrittenCommand } from '../command-writer.js';
import { plainCommand } from '../command-writer.js';
import type { Style } from './style.js';

/** A match as the search keeps it. Its commands know which labels they make and name. */
export interface ExploredMatch extends Omit<MatchScript, 'commands'> {
  commands: WrittenCommand[];
  /** How long it and those that go on from it may get. */
  ticksMax: number;
  /** Commands were left out of it, or of one that it went on from, because they seemed idle. */
  hasGaps?: boolean;
  /** Played again, it went another way: a command that seemed idle was not. */
  isMisleading?: boolean;
  /** How its new part was played. */
  style?: Style;
}

export type MatchStart = Omit<ExploredMatch, 'commands' | 'ticks'>;

/** What the peer supplies to the search inside it. */
export interface ExploringPeer {
  startMatch(script: MatchScript): PeerMatch;
  /** A file that gets each command before it is applied, in case the peer does not live to tell. */
  journal: string | undefined;
}

/** A match with none of the search's own notes. */
export function scriptOf({
  seed,
  setup,
  mode,
  ticks,
  inputs,
  commands,
}: ExploredMatch): MatchScript {
  return { seed, setup, mode, ticks, inputs, commands: commands.map(plainCommand) };
}

const journalLine = (value: unknown) => `${JSON.stringify(toTagged(value))}\n`;

/** One match on one peer, whose commands are decided while it is played. */
export class Playthrough {
  readonly match: ExploredMatch;
  readonly peer: PeerMatch;
  private readonly held: Record<string, unknown>;

  constructor(
    private readonly host: ExploringPeer,
    start: MatchStart,
  ) {
    const { seed, setup, mode, inputs, ticksMax, hasGaps } = start;
    this.match = { seed, setup, mode, inputs, ticksMax, hasGaps, ticks: 0, commands: [] };
    this.held = { ...inputs };
    this.peer = host.startMatch(this.match);
    if (host.journal)
      writeFileSync(host.journal, journalLine({ ...scriptOf(this.match), ticks: ticksMax }));
  }

  get canGoOn(): boolean {
    return this.match.ticks < this.match.ticksMax && !this.peer.hasEnded;
  }

  /** Sets an input, from the tick that is about to begin. */
  hold({ type, args }: Command): void {
    this.held[type] = args;
    this.write({ tick: this.match.ticks + 1, type, args });
  }

  /** Begins the next tick, up to where its commands come. */
  beginTick(): Pending {
    this.match.ticks++;
    let pending = this.peer.beginTick();
    for (const type in this.held) {
      pending = andThen(pending, () =>
        this.peer.apply({ type, args: copyOfArguments(this.held[type]) }),
      );
    }
    return pending;
  }

  apply(command: WrittenCommand): Pending {
    const { ticks: tick } = this.match;
    this.write(command.tick === tick ? command : { ...command, tick });
    return this.peer.apply({ type: command.type, args: copyOfArguments(command.args) });
  }

  /** Forgets the last command, which changed nothing. */
  takeBack(): void {
    this.match.commands.pop();
    this.match.hasGaps = true;
    this.peer.forgetLastCommand();
  }

  private write(command: WrittenCommand): void {
    this.match.commands.push(command);
    const { tick, type, args } = command;
    if (this.host.journal) appendFileSync(this.host.journal, journalLine({ tick, type, args }));
  }
}
