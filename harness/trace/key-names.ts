/** The keys that the user has named. Each list is absent where the usual names apply. */
export type NamedKeys = Partial<Record<Role | 'state' | 'ignore', string[]>>;

type Role = 'tick' | 'hash' | 'id';

const CLOCK =
  '(sim|simulation|game|world|net|network|logic|lockstep|sync|cur|current|fixed|physics)';
const COUNTER = '(no|nr|num|number|id|idx|index|count|counter)';
const HASH = '(hash|checksum|chksum|cksum|csum|crc|digest|fingerprint|md5|sha|xxh|fnv|adler)\\d*a?';
const UNIT = '(ms|us|ns|s|sec|utc)?';
/** A log's keys are few, but the words of its text need not be. */
const KEYS_CACHED_MAX = 10_000;

const whole = (...patterns: string[]) => patterns.map((pattern) => new RegExp(`^(${pattern})$`));

/** The usual names for each role, the surest first. */
const USUAL_NAMES: Record<Role, RegExp[]> = {
  tick: whole(
    'tick',
    `${CLOCK}?(tick|frame|turn|step|cycle|update)s?${COUNTER}?|${CLOCK}time`,
    'f|fr|frm|tk|t|n|seq|sequence|round|number|date|sync',
  ),
  hash: whole(
    'hash',
    HASH,
    `(${CLOCK}|local|full|total|frame|tick)?(state)?${HASH}(value|hex)?`,
    `.*${HASH}|(hash|checksum|crc).*|h|cs|chk|check|sum|sync|local`,
  ),
  id: whole(
    '(entity|ent|unit|actor|object|obj|body|agent)(id|uid|guid|handle|no|index)?|eid',
    'id|uid|guid|uuid|handle|(net|network|unique|instance)id',
    '(player|ship|item|projectile|slot|part|system|subsystem|component)(id)?|name|key',
  ),
};

/** What a machine measures of itself. The second list could be a game's own, but not beside a tick. */
const OWN_NAMES = whole(
  `(ping|rtt|latency|jitter)${UNIT}|fps|pid|timestamp${UNIT}`,
  `(wall|real|local|system|utc|unix|log|frame|cpu|render)?(time|timestamp|ts|date|datetime|ms)${UNIT}|` +
    `(wall|wallclock|utc|elapsed|took)${UNIT}|(peer|machine|host|thread)(id|name)?|tid|renderframe|` +
    'format|(is)?(predicted|confirmed|resim|resimulated|resimulating|rollback)',
);

/** What a key's name says of it. Each line of a log asks about the same few keys. */
export function aboutKey(key: string): ReturnType<typeof readName> {
  if (keysSeen.size > KEYS_CACHED_MAX) keysSeen.clear();
  const known = keysSeen.get(key) ?? readName(key);
  if (!keysSeen.has(key)) keysSeen.set(key, known);
  return known;
}
const keysSeen = new Map<string, ReturnType<typeof readName>>();

function readName(key: string) {
  const name = key.toLowerCase().replace(/\(.*\)|\[.*\]|[^\p{L}\p{N}]/gu, '') || key;
  const [tick, hash, id] = Object.values(USUAL_NAMES).map((all) =>
    all.findIndex((one) => one.test(name)),
  );
  const [isOwn, isOwnBesideTick] = OWN_NAMES.map((pattern) => pattern.test(name));
  return { name, tick, hash, id, isOwn, isOwnBesideTick: isOwn || isOwnBesideTick };
}

/** `Frame #`, `frame_no` and `frameNo` differ only in spelling. */
export const plainName = (key: string) => aboutKey(key).name;

export function isAmong(key: string, names?: readonly string[]): boolean {
  return names?.some((name) => plainName(name) === plainName(key)) ?? false;
}

/** How surely a key has a role: 0 is the surest, and -1 means that it has not. */
export function rankOf(key: string, role: Role, named: NamedKeys = {}): number {
  return named[role] ? Number(isAmong(key, named[role])) - 1 : aboutKey(key)[role];
}

/** The keys that may have a role, in groups of equal rank, the surest first. */
export function candidatesFor(keys: readonly string[], role: Role, named: NamedKeys): string[][] {
  return USUAL_NAMES[role]
    .map((_, rank) => keys.filter((key) => rankOf(key, role, named) === rank))
    .filter((group) => group.length > 0);
}
