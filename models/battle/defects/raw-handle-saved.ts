import type { World } from '../../ecs/index.js';
import type { Defect } from '../core/feature.js';
import { restoreBattle, saveBattle } from '../core/protocol.js';
import { replace } from '../core/rule.js';

/** A raw handle travels in the word of its id, with the slot in the low bits. */
const SLOT_BITS = 14;

function handleFields(world: World) {
  return world.registry.layouts.flatMap((layout) =>
    world
      .entitiesOf(layout)
      .flatMap((entity) => layout.handles.map((handle) => ({ entity, handle, ...handle }))),
  );
}

// It goes unnoticed for as long as the restored world happens to deal out the same slots.
export const rawHandleSaved: Defect = {
  name: 'raw-handle-saved',
  description: "A snapshot holds each handle's slot and serial number, and not its target's id",
  replaces: [
    replace(saveBattle, (save) => (battle) => {
      const live = handleFields(battle.world).filter(({ entity, handle }) =>
        entity.entityTable?.follow(entity, handle),
      );
      const ids = live.map(({ entity, word }) => entity.i32[word]);
      for (const { entity, word, localWord } of live) {
        const [slot, serial] = entity.i32.subarray(localWord);
        entity.i32[word] = (serial << SLOT_BITS) | slot;
      }
      const snapshot = save(battle);
      for (const [at, { entity, word }] of live.entries()) entity.i32[word] = ids[at];
      return snapshot;
    }),
    replace(restoreBattle, (restore) => (battle, snapshot) => {
      restore(battle, snapshot);
      for (const { entity, handle, word, localWord } of handleFields(battle.world)) {
        const [raw, serial] = [entity.i32[word], entity.i32[word] >> SLOT_BITS];
        if (serial <= 0) continue;
        entity.i32.set([raw - (serial << SLOT_BITS), serial], localWord);
        entity.i32[word] = entity.entityTable?.follow(entity, handle)?.id ?? 0;
      }
    }),
  ],
};
