import { agents } from '../agents/kind.js';
import type { Defect } from '../core/feature.js';
import { restoreBattle } from '../core/protocol.js';
import { after } from '../core/rule.js';

export const unsavedTag: Defect = {
  name: 'unsaved-tag',
  description: 'A restore loses FDyingTag, which brings a dying agent back',
  replaces: [
    after(restoreBattle, ({ world }, _snapshot) => {
      for (const agent of world.all(agents)) agent.FDyingTag = false;
    }),
  ],
};
