import { coversKind, type HashProfile } from './hash.js';
import { isSimulation } from './layout.js';
import type { Registry } from './registry.js';

const SAVED_ONLY = 'saved, but not in the specified hash';

/** Path pattern → reason, for all of `worldState` that a profile's hash cannot see. */
export function unhashedPaths(registry: Registry, profile: HashProfile): Record<string, string> {
  const paths: Record<string, string> = {};
  if (profile.name === 'full') return paths;
  for (const layout of registry.layouts.slice(1)) {
    const { name } = layout.kind;
    if (!coversKind(profile, layout)) {
      paths[name] = 'not hashed while bEnableFxHash is off';
      continue;
    }
    for (const { fragment, fields } of layout.fragments) {
      for (const field of fields.filter((one) => isSimulation(one) && !one.specified)) {
        paths[`${name}.*.${fragment.name}.${field.name}`] = SAVED_ONLY;
      }
    }
    for (const { marker } of layout.markers) {
      if (!marker.hashed && marker.storage !== 'localFlag') {
        paths[`${name}.*.${marker.name}`] = SAVED_ONLY;
      }
    }
  }
  return paths;
}
