// A dungeon crawl of three floors, as a benchmark for the guided search. Each planted defect lies
// behind a chain of things that must be done in order, some of them off the direct way.
import * as fc from 'fast-check';
import { type CommandOf, defineSubject, type Peer } from 'lockcheck';

// # wall, @ start, > stairs, k key, D door, $ gold, M merchant, L lever, G gate, A altar, V vault,
// s spider, B the lich
const FLOORS = [
  [
    '#############',
    '#@..#...$#..#',
    '#.#.#.##.#.L#',
    '#.#...#k...##',
    '#.###.####..#',
    '#$..#..D..#.#',
    '###$#.###>#$#',
    '#############',
  ],
  [
    '#############',
    '#@.$..#..s..#',
    '###.#.#.###.#',
    '#M..#...#k#.#',
    '#.###.###.#.#',
    '#$..#s..#...#',
    '###A###D>####',
    '#############',
  ],
  [
    '#############',
    '#@....#....V#',
    '#.###.#G#####',
    '#..s#.....$.#',
    '###.#####.#.#',
    '#$..s.....#B#',
    '#############',
  ],
];
const STEPS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] } as const;
const PRICES = { antidote: 10, bomb: 20, sword: 30 };
const FUSE_TICKS = 3;

type Item = keyof typeof PRICES;

const oneOf = <Key extends string>(table: Record<Key, unknown>) =>
  fc.constantFrom(...(Object.keys(table) as Key[]));

function newGame(seed: number) {
  return {
    dice: seed,
    floor: 0,
    hero: { x: 1, y: 1, health: 12, poison: 0, gold: 0, keys: 0, isBlessed: false },
    pack: [] as Item[],
    /** The squares of this floor whose thing has been taken, opened or slain. */
    cleared: [] as number[],
    bomb: null as { x: number; y: number; fuse: number } | null,
    isGateOpen: false,
    lich: 9,
    relic: 0,
  };
}

function create(peer: Peer) {
  let game = newGame(peer.seed);
  const squareOf = (x: number, y: number) => 100 * y + x;
  const at = (x: number, y: number) =>
    game.cleared.includes(squareOf(x, y)) ? '.' : FLOORS[game.floor][y][x];

  /** The benchmark asks which places blind play has reached. */
  function isPlanted(defect: string): boolean {
    peer.reached(defect);
    return peer.defect === defect;
  }

  function roll(sides: number): number {
    game.dice = (Math.imul(game.dice, 1664525) + 1013904223) >>> 0;
    return (game.dice >>> 16) % sides;
  }

  function strikeLich(): void {
    const { hero } = game;
    hero.health -= 2;
    if (!game.pack.includes('sword')) return;
    const angle = hero.gold / 7 + 0.3;
    const holy = isPlanted('holy-sine') ? Math.sin(angle) : angle / (1 + angle);
    game.lich -= hero.isBlessed ? 3 + holy : 2;
  }

  function walk(way: keyof typeof STEPS): void {
    const { hero } = game;
    const [x, y] = [hero.x + STEPS[way][0], hero.y + STEPS[way][1]];
    const thing = at(x, y);
    if (thing === '#' || (thing === 'G' && !game.isGateOpen)) return;
    if (thing === 'D' && hero.keys === 0) return;
    if (thing === 'B' && game.lich > 0) {
      strikeLich();
      return;
    }
    if ('kD$s'.includes(thing)) game.cleared.push(squareOf(x, y));
    if (thing === 'k') hero.keys++;
    if (thing === 'D') hero.keys--;
    if (thing === '$') hero.gold += 10;
    if (thing === 's') hero.poison = 16;
    Object.assign(hero, { x, y });
  }

  function act(): void {
    const { hero } = game;
    const thing = at(hero.x, hero.y);
    if (thing === 'L') game.isGateOpen = !game.isGateOpen;
    if (thing === 'A' && game.pack.includes('sword')) hero.isBlessed = true;
    if (thing === 'V' && game.relic === 0) {
      game.relic = 1 + (isPlanted('vault-clock') ? Date.now() % 1000 : roll(1000));
    }
    if (thing !== '>') return;
    Object.assign(game, { floor: game.floor + 1, cleared: [], bomb: null });
    Object.assign(hero, { x: 1, y: 1 });
  }

  function buy(item: Item): void {
    const { hero } = game;
    if (at(hero.x, hero.y) !== 'M' || hero.gold < PRICES[item]) return;
    hero.gold -= PRICES[item];
    game.pack.push(item);
  }

  function use(item: Item): void {
    const { hero, pack } = game;
    if (item === 'sword' || !pack.includes(item)) return;
    pack.splice(pack.indexOf(item), 1);
    if (item === 'bomb') {
      game.bomb = { x: hero.x, y: hero.y, fuse: FUSE_TICKS };
      peer.reached('unsaved-fuse');
    } else if (hero.poison > 0) {
      hero.poison = 0;
      hero.health += isPlanted('antidote-roll') ? Math.floor(Math.random() * 6) : roll(6);
    }
  }

  return {
    apply({ type, args }: Order) {
      if (type === 'walk') walk(args);
      else if (type === 'buy') buy(args);
      else if (type === 'use') use(args);
      else act();
    },
    step() {
      const { hero, bomb } = game;
      if (hero.poison > 0 && --hero.poison % 8 === 0) hero.health--;
      if (bomb === null || --bomb.fuse > 0) return;
      if (Math.abs(bomb.x - hero.x) + Math.abs(bomb.y - hero.y) < 2) hero.health -= 4;
      game.bomb = null;
    },
    state: () => game,
    snapshot: () => (peer.defect === 'unsaved-fuse' ? { ...game, bomb: null } : game),
    restore(saved: typeof game) {
      game = saved;
    },
  };
}

const commands = {
  walk: oneOf(STEPS),
  act: fc.constant(null),
  buy: oneOf(PRICES),
  use: oneOf(PRICES),
};
type Order = CommandOf<typeof commands>;

export default defineSubject({
  name: 'crypt',
  ticks: 600,
  commands,
  isOver: (simulation: ReturnType<typeof create>) => simulation.state().hero.health <= 0,
  defects: {
    'unsaved-fuse': 'A snapshot leaves out a lit bomb, which is sold on the second floor.',
    'antidote-roll': 'An antidote that is drunk while poisoned heals by Math.random.',
    'vault-clock': 'The relic on the third floor, behind a lever on the first, takes the time.',
    'holy-sine': 'A blow at the lich with a bought and blessed sword uses Math.sin.',
  },
  create,
});
