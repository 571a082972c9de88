// The battle with no tiny start values, so that only play can bring a value to the subnormals.
// lockcheck defects models/examples/battle/long.ts --defect subnormal-branch
import { defineBattle } from 'lockcheck/battle';

// Once an agent stops, its average speed (a float) needs about 400 ticks, and its velocity 2,000.
export default defineBattle({ name: 'long-battle', tinyStartValues: false, ticks: 3000 });
