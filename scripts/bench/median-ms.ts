/** The median CPU time over rounds, which take turns so that a busy spell slows every side alike. */
export function medianMs<Name extends string>(
  rounds: number,
  sides: Record<Name, { repeats: number; run(): unknown }>,
): Record<Name, number> {
  const names = Object.keys(sides) as Name[];
  const times = names.map((): number[] => []);
  for (let round = -1; round < rounds; round++) {
    names.forEach((name, index) => {
      const { repeats, run } = sides[name];
      const start = process.cpuUsage();
      for (let repeat = 0; repeat < repeats; repeat++) run();
      const { user, system } = process.cpuUsage(start);
      if (round >= 0) times[index].push((user + system) / 1000 / repeats);
    });
  }
  const medians = times.map((own, index) => [names[index], own.sort((a, b) => a - b)[rounds >> 1]]);
  return Object.fromEntries(medians);
}
