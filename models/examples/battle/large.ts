// lockcheck run models/examples/battle/large.ts --runs 2 --workers 1 --timeout 60s
import { crowd, defineBattle } from 'lockcheck/battle';

export default defineBattle({
  name: 'large-battle',
  features: [crowd(10_000)],
  checksWrites: false,
  ticks: 20,
});
