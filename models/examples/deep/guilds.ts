// A deck-building game for two, as a benchmark for the guided search. Most commands are refused:
// they come out of turn, name a card that is not in the hand, or cost too much.
import * as fc from 'fast-check';
import { type CommandOf, defineSubject, type Peer } from 'lockcheck';

const CARDS = {
  copper: { price: 0, coins: 1, needs: undefined },
  silver: { price: 3, coins: 2, needs: undefined },
  gold: { price: 6, coins: 3, needs: undefined },
  scholar: { price: 4, coins: 0, needs: undefined },
  smith: { price: 4, coins: 1, needs: undefined },
  alchemist: { price: 5, coins: 0, needs: 'library' },
  siege: { price: 6, coins: 0, needs: 'foundry' },
  crown: { price: 8, coins: 0, needs: 'palace' },
} as const;
const HALLS = {
  library: { price: 4, builder: 'scholar', needs: undefined },
  foundry: { price: 5, builder: 'smith', needs: undefined },
  palace: { price: 7, builder: 'alchemist', needs: 'foundry' },
} as const;
const HAND_SIZE = 5;
const ROUNDS = 30;
const NAMES = ['Åke', 'Zoe'];

type Card = keyof typeof CARDS;
type Hall = keyof typeof HALLS;

const oneOf = <Key extends string>(table: Record<Key, unknown>) =>
  fc.constantFrom(...(Object.keys(table) as Key[]));
const player = fc.nat(1);
const commands = {
  play: fc.record({ player, slot: fc.nat(HAND_SIZE - 1) }),
  buy: fc.record({ player, card: oneOf(CARDS) }),
  found: fc.record({ player, hall: oneOf(HALLS) }),
  pass: fc.record({ player }),
};

function newGuild() {
  return {
    deck: [] as Card[],
    hand: Array<Card>(HAND_SIZE).fill('copper'),
    played: [] as Card[],
    discards: ['copper'] as Card[],
    halls: [] as Hall[],
    points: 0,
  };
}

function create(peer: Peer) {
  let game = {
    dice: peer.seed,
    round: 1,
    turn: 0,
    coins: 0,
    guilds: [newGuild(), newGuild()],
    winner: null as number | null,
  };
  /** Who is under siege at the start of their next turn. The rules read it, and no peer shows it. */
  let besieged = -1;

  /** The benchmark asks which places blind play has reached. */
  function isPlanted(defect: string): boolean {
    peer.reached(defect);
    return peer.defect === defect;
  }

  function roll(sides: number): number {
    game.dice = (Math.imul(game.dice, 1664525) + 1013904223) >>> 0;
    return (game.dice >>> 16) % sides;
  }

  function draw(guild: ReturnType<typeof newGuild>, count: number): void {
    while (guild.hand.length < count) {
      if (guild.deck.length === 0) guild.deck = guild.discards.splice(0);
      if (guild.deck.length === 0) return;
      guild.hand.push(...guild.deck.splice(roll(guild.deck.length), 1));
    }
  }

  function play(slot: number): void {
    const guild = game.guilds[game.turn];
    const [card] = guild.hand.splice(slot, 1);
    if (card === undefined) return;
    game.coins += CARDS[card].coins;
    if (card === 'scholar') draw(guild, guild.hand.length + 1);
    if (card === 'alchemist' && guild.played.includes('gold')) {
      game.coins += isPlanted('transmute-roll') ? Math.floor(Math.random() * 6) : roll(6);
    }
    if (card === 'siege') {
      besieged = 1 - game.turn;
      peer.reached('unsaved-siege');
    }
    if (card === 'crown') {
      guild.points += isPlanted('crown-power') ? 1.3 ** (game.round / 7) : game.round / 7;
    }
    guild.played.push(card);
  }

  function pay(price: number, needs: Hall | undefined): boolean {
    if (game.coins < price || (needs && !game.guilds[game.turn].halls.includes(needs)))
      return false;
    game.coins -= price;
    return true;
  }

  function found(hall: Hall): void {
    const guild = game.guilds[game.turn];
    const { price, builder, needs } = HALLS[hall];
    if (guild.halls.includes(hall) || !guild.played.includes(builder) || !pay(price, needs)) return;
    guild.halls.push(hall);
    guild.points += 2;
  }

  function finish(): void {
    const [first, second] = game.guilds.map(({ points }) => points);
    game.winner = first >= second ? 0 : 1;
    if (first !== second || first === 0) return;
    const byName = isPlanted('tie-by-name') ? NAMES[0].localeCompare(NAMES[1]) : -1;
    game.winner = byName < 0 ? 0 : 1;
  }

  function pass(): void {
    const guild = game.guilds[game.turn];
    guild.discards.push(...guild.hand.splice(0), ...guild.played.splice(0));
    draw(guild, HAND_SIZE);
    game.coins = 0;
    game.turn = 1 - game.turn;
    if (besieged === game.turn) {
      game.coins = -2;
      besieged = -1;
    }
    if (game.turn === 0 && ++game.round > ROUNDS) finish();
  }

  return {
    apply({ type, args }: CommandOf<typeof commands>) {
      if (args.player !== game.turn) return;
      if (type === 'play') play(args.slot);
      else if (type === 'found') found(args.hall);
      else if (type === 'pass') pass();
      else if (args.card !== 'copper' && pay(CARDS[args.card].price, CARDS[args.card].needs)) {
        game.guilds[game.turn].discards.push(args.card);
      }
    },
    step() {},
    state: () => game,
    snapshot: () => ({ game, besieged: peer.defect === 'unsaved-siege' ? -1 : besieged }),
    restore(saved: { game: typeof game; besieged: number }) {
      ({ game, besieged } = saved);
    },
  };
}

export default defineSubject({
  name: 'guilds',
  ticks: 500,
  commands,
  isOver: (simulation: ReturnType<typeof create>) => simulation.state().winner !== null,
  defects: {
    'unsaved-siege': 'A snapshot forgets a siege, which lasts until the end of the turn.',
    'transmute-roll': 'An alchemist who is played after gold rolls with Math.random.',
    'tie-by-name': 'A tie after the last round is broken by localeCompare.',
    'crown-power': 'The crown, at the end of the longest chain of halls, scores with **.',
  },
  create,
});
