import type { Defect } from '../core/feature.js';
import { detectorOff } from './detector-off.js';
import { dirtyPoolSlot } from './dirty-pool-slot.js';
import { frameTimeInSim } from './frame-time-in-sim.js';
import { localPlayerBranch } from './local-player-branch.js';
import { localeOrder } from './locale-order.js';
import { moduleCounter } from './module-counter.js';
import { nanSign } from './nan-sign.js';
import { nativeLibm } from './native-libm.js';
import { obstaclesUnhashed } from './obstacles-unhashed.js';
import { paddingInHash } from './padding-in-hash.js';
import { poolOrder } from './pool-order.js';
import { powOperator } from './pow-operator.js';
import { previewDrawsRandom } from './preview-draws-random.js';
import { randomComparator } from './random-comparator.js';
import { rawFloatHash } from './raw-float-hash.js';
import { rawHandleSaved } from './raw-handle-saved.js';
import { renderInHash } from './render-in-hash.js';
import { repairSkipsCounter } from './repair-skips-counter.js';
import { restoreKeepsExtras } from './restore-keeps-extras.js';
import { roundedSave } from './rounded-save.js';
import { signedZeroHeading } from './signed-zero-heading.js';
import { staleFingerprint } from './stale-fingerprint.js';
import { staleQueryCache } from './stale-query-cache.js';
import { subnormalBranch } from './subnormal-branch.js';
import { unsavedCursor } from './unsaved-cursor.js';
import { unsavedSwitch } from './unsaved-switch.js';
import { unsavedTag } from './unsaved-tag.js';
import { unseededRandom } from './unseeded-random.js';
import { wallClock } from './wall-clock.js';

export const DEFECTS: readonly Defect[] = [
  rawFloatHash,
  subnormalBranch,
  signedZeroHeading,
  nanSign,
  nativeLibm,
  unseededRandom,
  wallClock,
  randomComparator,
  frameTimeInSim,
  localPlayerBranch,
  previewDrawsRandom,
  moduleCounter,
  unsavedSwitch,
  unsavedCursor,
  staleFingerprint,
  poolOrder,
  restoreKeepsExtras,
  unsavedTag,
  roundedSave,
  obstaclesUnhashed,
  detectorOff,
  repairSkipsCounter,
  powOperator,
  localeOrder,
  renderInHash,
  dirtyPoolSlot,
  rawHandleSaved,
  staleQueryCache,
  paddingInHash,
];
