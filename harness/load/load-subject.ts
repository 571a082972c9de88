import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as fc from 'fast-check';
import type { Property } from '../contract/property.js';
import type { Subject } from '../contract/subject.js';
import { ranElsewhere } from '../instrument/coverage.js';
import { COUNTS } from '../instrument/prelude.js';
import { InputError } from '../plumbing/input-error.js';
import { bundleSubject, type SourceListener } from './bundle-subject.js';
import { checkSubject } from './check-subject.js';
import { LabelSlots } from './label-slots.js';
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
  onSources?: SourceListener;
}

const BROWSER_GLOBAL =
  /\b(window|document|self|navigator|location|screen|(?:local|session)Storage|Image|Audio\w*|HTML\w+|requestAnimationFrame|matchMedia) is not defined/;

/** What version 4 of fast-check dropped. */
const OLD_ARBITRARY =
  /\b((ascii|base64|char16bits|char|fullUnicode|hexa|unicode)(String|Json|JsonValue)?|string16bits|stringOf|uuidV|big(Int|Uint)N|bigUint|noBias|noShrink)\b.*is not a function|fast-check.* does not provide an export/;

function withRemedy(error: Error): never {
  if (OLD_ARBITRARY.test(error.message)) {
    throw new InputError(`${error.message}
  A subject gets lockcheck's fast-check, version ${fc.__version}, even where the project has an older one.`);
  }
  const name = BROWSER_GLOBAL.exec(error.message)?.[1];
  if (!name) throw error;
  throw new InputError(`${error.message}
  Only a browser has ${name}, and a subject is also loaded in Node. Import the game's rules without the code that draws.
  If that module is needed, guard the use with \`typeof ${name} !== 'undefined'\`, or set \`globalThis.${name}\` in a module that the subject imports first.`);
}

/**
 * @param reference A built-in name, or a module's path.
 * @param tryImport Imports the bundle somewhere else first: a module that exits or loops at import
 * would take the harness with it.
 */
export async function loadSubject(
  reference: string,
  installation: Installation,
  tryImport: (bundlePath: string) => Promise<void>,
): Promise<LoadedSubject> {
  const { builtIns, folder, aliases, onSources } = installation;
  const builtIn = builtIns.get(reference);
  const bundlePath = await bundleSubject(builtIn ?? reference, folder, aliases, onSources);
  if (!builtIn) await tryImport(bundlePath).catch(withRemedy);
  const module = await quietly(() => import(pathToFileURL(bundlePath).href)).catch((error) => {
    throw new InputError(`Cannot load the subject ${reference}: ${error}`);
  });
  ranElsewhere.set(bundlePath, module[COUNTS]);
  const subject = checkSubject(module.default, reference);
  const properties = [...installation.properties, ...(subject.properties ?? [])];
  const names = properties.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new InputError(`${reference} has a second property named ${repeated}.`);
  return {
    subject,
    source: builtIn ? reference : resolve(reference),
    bundlePath,
    properties,
    labels: new LabelSlots(subject),
  };
}

/** A subject that is bundled, checked and ready to play. */
export interface LoadedSubject {
  subject: Subject;
  /** The built-in name, or the module's absolute path. */
  source: string;
  bundlePath: string;
  /** The built-in properties, then the subject's own. The first plays a scenario plainly. */
  properties: readonly Property[];
  labels: LabelSlots;
}

export function propertyNamed({ properties }: LoadedSubject, name: string): Property {
  return properties.find((property) => property.name === name) as Property;
}
