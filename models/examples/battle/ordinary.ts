// The battle with no tiny start values, in matches of the usual length.
// lockcheck defects models/examples/battle/ordinary.ts --defect wall-clock
import { defineBattle } from 'lockcheck/battle';

export default defineBattle({ name: 'ordinary-battle', tinyStartValues: false });
