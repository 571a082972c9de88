// The tests run the rows at a token size, which shows that they work and measures nothing.
const IS_SMOKE = process.env.BENCH_SMOKE !== undefined;

export const sized = (count: number) => (IS_SMOKE ? Math.ceil(count / 100) : count);

export const some = <Item>(items: Item[], count = 1) => (IS_SMOKE ? items.slice(0, count) : items);
