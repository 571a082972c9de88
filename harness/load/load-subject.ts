import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Property } from '../contract/property.js';
import { placeOfThrow } from '../diagnose/source-places.js';
import { plainLaunch } from '../drivers/node/peer-process.js';
import { PeerFailure } from '../drivers/peer-failure.js';
import { patient, Seat } from '../drivers/seat.js';
import { InputError } from '../plumbing/input-error.js';
import { bundleSubject } from './bundle-subject.js';
import { checkSubject } from './check-subject.js';
import { LabelSlots } from './label-slots.js';
import type { LoadedSubject } from './loaded-subject.js';
import { quietly } from './quietly.js';

/** What the command line supplies, so that the harness need know no model and no property. */
export interface Installation {
  /** Name → module of each built-in subject. */
  builtIns: ReadonlyMap<string, string>;
  /** Import name → file, for the package's entry points. */
  aliases: Record<string, string>;
  /** The first plays a scenario plainly. */
  properties: readonly Property[];
  /** A temporary folder for bundles. */
  folder: string;
  runtimePath: string;
}

/** A module that exits or loops at import would take the harness with it, so a peer tries first. */
async function tryImport(bundlePath: string, runtimePath: string, reference: string) {
  const seat = new Seat(bundlePath);
  try {
    await seat.prepare(plainLaunch(runtimePath), 'process', patient());
  } catch (error) {
    if (!(error instanceof PeerFailure)) throw error;
    const place = placeOfThrow(error.details.trace ?? '', bundlePath);
    const where = place ? `${place.file}:${place.line}:${place.column}: ` : '';
    throw new InputError(`Cannot load the subject ${reference}: ${where}${error.message}`);
  } finally {
    seat.close();
  }
}

/** @param reference A built-in name, or a module's path. */
export async function loadSubject(
  reference: string,
  installation: Installation,
): Promise<LoadedSubject> {
  const { builtIns, folder, aliases, runtimePath } = installation;
  const builtIn = builtIns.get(reference);
  const bundlePath = await bundleSubject(builtIn ?? reference, folder, aliases);
  if (!builtIn) await tryImport(bundlePath, runtimePath, reference);
  const module = await quietly(() => import(pathToFileURL(bundlePath).href)).catch((error) => {
    throw new InputError(`Cannot load the subject ${reference}: ${error}`);
  });
  const subject = checkSubject(module.default, reference);
  const properties = [...installation.properties, ...(subject.properties ?? [])];
  const names = properties.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new InputError(`${reference} has a second property named ${repeated}.`);
  return {
    subject,
    source: builtIn ? reference : resolve(reference),
    bundlePath,
    runtimePath,
    properties,
    labels: new LabelSlots(subject),
  };
}
