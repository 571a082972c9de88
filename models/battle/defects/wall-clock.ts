import type { Defect } from '../core/feature.js';
import { replace } from '../core/rule.js';
import { secondsLeftOf } from '../debuffs/slows.js';

const deadlinesById = () => new Map<number, number>();

export const wallClock: Defect = {
  name: 'wall-clock',
  description: 'A slow expires by Date.now',
  replaces: [
    replace(secondsLeftOf, () => (battle, slow) => {
      const deadlines = battle.local(deadlinesById);
      const deadlineMs = deadlines.get(slow.UniqueID) ?? Date.now() + slow.SlowTimeout * 1000;
      deadlines.set(slow.UniqueID, deadlineMs);
      return Math.max(deadlineMs - Date.now(), 0) / 1000;
    }),
  ],
};
