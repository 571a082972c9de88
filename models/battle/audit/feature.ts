import { FieldAudit } from '../../ecs/field-audit.js';
import { auditMethods } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';
import type { Feature } from '../core/feature.js';

function createAudit(): FieldAudit {
  return new FieldAudit({ FieldAuditIntervalTicks: 25 });
}

/** Unregistered state is equal on both peers until a restore, so no comparison is sure to find it. */
function auditFields(battle: Battle): void {
  const findings = battle.local(createAudit).run(battle.world);
  if (findings.length > 0) battle.peer.detected(findings.join(' '));
}

export const auditFeature: Feature = {
  systems: { resolve: { auditFields } },
  methods: ({ world }) => auditMethods(world),
};
