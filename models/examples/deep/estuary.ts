// A heavy game, as a benchmark: two guilds work a tidal estuary of a million cells. Its state is the
// live world, in which nearly everything points back at its owner, and its commands take cells and ids.
import * as fc from 'fast-check';
import { type CommandOf, defineSubject } from 'lockcheck';

const WIDTH = 1024;
const CELLS = WIDTH * WIDTH;
/** The tide works through this many rows on each tick. */
const TIDE_ROWS = 96;
const PRICES = { jetty: 40, boat: 60, saltpan: 250, smokehouse: 600, lighthouse: 1500 };

const commands = {
  jetty: fc.record({ guild: fc.nat(1), cell: fc.nat(CELLS - 1) }),
  dredge: fc.record({ guild: fc.nat(1), cell: fc.nat(CELLS - 1) }),
  launch: fc.record({ guild: fc.nat(1), jetty: fc.nat(50_000) }),
  improve: fc.record({ guild: fc.nat(1), jetty: fc.nat(50_000) }),
  send: fc.record({ guild: fc.nat(1), boat: fc.nat(50_000), shoal: fc.nat(50_000) }),
};
type Order = CommandOf<typeof commands>;

const apart = (a: number, b: number) =>
  Math.abs((a % WIDTH) - (b % WIDTH)) + Math.abs(Math.floor(a / WIDTH) - Math.floor(b / WIDTH));

/** Jetty level → the tax that was first worked out for it. */
const taxes = new Map<number, number>();

class Shoal {
  readonly id: number;
  readonly fish: { shoal: Shoal; size: number }[];

  constructor(
    readonly world: Estuary,
    public cell: number,
  ) {
    this.id = world.nextId++;
    this.fish = Array.from({ length: 16 }, () => ({ shoal: this, size: 1 + world.roll(9) }));
  }

  grow(): void {
    for (const fish of this.fish) fish.size = Math.min(30, fish.size + this.world.roll(2));
  }
}

class Boat {
  readonly id: number;
  shoal: Shoal | null = null;
  sailed = 0;
  voyages = 0;

  constructor(readonly jetty: Jetty) {
    this.id = jetty.guild.world.nextId++;
  }

  sail(): void {
    const { jetty, shoal } = this;
    if (!shoal || ++this.sailed < 20 + (apart(jetty.cell, shoal.cell) >> 4)) return;
    const { world } = jetty.guild;
    const fish = shoal.fish[world.roll(shoal.fish.length)];
    this.sailed = 0;
    this.voyages++;
    jetty.land(fish.size);
    fish.size = 1;
  }
}

class Jetty {
  readonly id: number;
  readonly boats: Boat[] = [];
  /** 1 with a salt pan, 2 with a smokehouse too, and 3 with a lighthouse. */
  level = 0;
  beam = 0;

  constructor(
    readonly guild: Guild,
    readonly cell: number,
  ) {
    this.id = guild.world.nextId++;
  }

  land(size: number): void {
    const { world } = this.guild;
    const luck =
      world.defect === 'salt-roll' && this.level >= 1 ? Math.random() * 4 : world.roll(4);
    this.guild.coins += size * (1 + this.level) + Math.floor(luck) - this.tax();
    if (this.level < 3) return;
    this.beam = world.defect === 'beam-sine' ? Math.sin(world.tick) : world.tick % 60;
  }

  private tax(): number {
    if (this.level < 2) return 0;
    const due = this.guild.world.depths[this.cell] % 16;
    if (this.guild.world.defect !== 'tax-cache') return due;
    if (!taxes.has(this.level)) taxes.set(this.level, due);
    return taxes.get(this.level) as number;
  }
}

class Guild {
  coins = 120;
  readonly jetties: Jetty[] = [];

  constructor(readonly world: Estuary) {}

  obey({ type, args }: Order): void {
    const { world, jetties } = this;
    if (type === 'jetty') {
      const isByHamlet = world.hamlets.some(({ cell }) => apart(cell, args.cell) < 10);
      if (isByHamlet && jetties.length < 2 && this.pay(PRICES.jetty))
        jetties.push(new Jetty(this, args.cell));
    } else if (type === 'dredge') {
      if (jetties.some(({ cell }) => apart(cell, args.cell) < 30)) world.depths[args.cell] = 255;
    } else if (type === 'send') {
      const boat = jetties.flatMap(({ boats }) => boats).find(({ id }) => id === args.boat);
      const shoal = world.shoals.find(({ id }) => id === args.shoal);
      if (boat && shoal && !boat.shoal) boat.shoal = shoal;
    } else {
      const jetty = jetties.find(({ id }) => id === args.jetty);
      if (jetty) this.build(type, jetty);
    }
  }

  private build(type: 'launch' | 'improve', jetty: Jetty): void {
    if (type === 'launch') {
      if (jetty.boats.length < 2 && this.pay(PRICES.boat)) jetty.boats.push(new Boat(jetty));
      return;
    }
    const price = [PRICES.saltpan, PRICES.smokehouse, PRICES.lighthouse].at(jetty.level);
    if (price !== undefined && this.pay(price)) jetty.level++;
  }

  private pay(price: number): boolean {
    if (price > this.coins) return false;
    this.coins -= price;
    return true;
  }
}

class Estuary {
  tick = 0;
  nextId = 100;
  water = 0;
  readonly depths = new Uint8Array(CELLS);
  readonly hamlets: { world: Estuary; cell: number }[];
  readonly shoals: Shoal[];
  readonly guilds = [new Guild(this), new Guild(this)];

  constructor(
    private dice: number,
    readonly defect: string | undefined,
  ) {
    for (let row = 0; row < WIDTH; row++)
      this.depths.fill(this.roll(200), row * WIDTH, (row + 1) * WIDTH);
    this.hamlets = Array.from({ length: 12 }, () => ({ world: this, cell: this.roll(CELLS) }));
    this.shoals = Array.from({ length: 40 }, () => new Shoal(this, this.roll(CELLS)));
  }

  roll(bound: number): number {
    this.dice = (Math.imul(this.dice, 1103515245) + 12345) >>> 0;
    return Math.floor((this.dice / 2 ** 32) * bound);
  }

  step(): void {
    const { depths } = this;
    const start = ((this.tick++ * TIDE_ROWS) % (WIDTH - TIDE_ROWS)) * WIDTH;
    const level = this.tick % 200;
    let water = 0;
    for (let cell = start; cell < start + TIDE_ROWS * WIDTH; cell++)
      water += Math.max(0, depths[cell] + depths[cell + WIDTH] - level);
    this.water = water;
    depths[start + this.roll(WIDTH)] ^= 1;
    this.shoals[this.tick % this.shoals.length].grow();
    for (const { jetties } of this.guilds)
      for (const { boats } of jetties) for (const boat of boats) boat.sail();
  }
}

export default defineSubject({
  name: 'estuary',
  commands,
  defects: {
    'salt-roll': 'A catch that is landed at a salt pan sells for a price from Math.random.',
    'tax-cache': "A smokehouse's tax is kept in a module, and outlives the match.",
    'beam-sine': "A lighthouse's beam turns by Math.sin.",
  },
  create(peer) {
    const world = new Estuary(peer.seed, peer.defect);
    return {
      apply: (order) => world.guilds[order.args.guild].obey(order),
      step: () => world.step(),
      state: () => world,
    };
  },
});
