/** The keys that the user has named. Each list is empty or absent where the usual names apply. */
export interface NamedKeys {
  tick?: string[];
  hash?: string[];
  id?: string[];
  state?: string[];
  ignore?: string[];
}

export type Role = 'tick' | 'hash' | 'id';

const CLOCK =
  '(sim|simulation|game|world|net|network|logic|lockstep|sync|cur|current|fixed|physics)';
const COUNTER = '(no|nr|num|number|id|idx|index|count|counter)';
const HASH = '(hash|checksum|chksum|cksum|csum|crc|digest|fingerprint|md5|sha|xxh|fnv|adler)\\d*a?';
const ENTITY = '(entity|ent|unit|actor|object|obj|body|agent)';

const whole = (...patterns: string[]) => patterns.map((pattern) => new RegExp(`^(${pattern})$`));

/** The usual names for each role, the surest first. */
const USUAL_NAMES: Record<Role, RegExp[]> = {
  tick: whole(
    'tick',
    `${CLOCK}?(tick|frame|turn|step|cycle|update)s?${COUNTER}?`,
    'f|fr|frm|tk',
    't|n|seq|sequence|round|number',
  ),
  hash: whole(
    'hash',
    HASH,
    `(${CLOCK}|local|full|total|frame|tick)?(state)?${HASH}(value|hex)?`,
    `.*${HASH}|h|cs|chk|check|sum|sync|local`,
  ),
  id: whole(
    `${ENTITY}(id|uid|guid|handle|no|index)?|eid`,
    'id|uid|guid|uuid|handle|(net|network|unique|instance)id',
    '(player|ship|item|projectile|slot|system|subsystem|component)(id)?|name|key',
  ),
};

/** What loggers add, and what a machine measures of itself: peers never agree on these. */
const [LOCAL_NAME] = whole(
  [
    '(wall|real|local|system|utc|unix|epoch|log|frame|cpu|step|tick|render|elapsed)?' +
      '(time|timestamp|ts|clock|date|datetime|elapsed|wall|utc|ms|us|ns)(ms|us|ns|s|sec|utc)?',
    '(ping|rtt|latency|jitter|took)(ms)?|fps|renderframe|.*timestamp',
    '(recv|received?|sent|send|logged|wallclock)(time|at)?(ms|us|ns)?|createdat',
    '(peer|client|machine|host|thread|process)(id|name)?|pid|tid|logger|loglevel|severity|msg',
    '(is)?(predicted|confirmed|resim|resimulated|resimulating|rollback)|format|remote.*',
  ].join('|'),
);
const LOCAL_VALUE =
  /^(?:\d{4}-\d\d-\d\d[T ])?\d\d?:\d\d:\d\d|^(?:trace|debug|verbose|info|warn|warning)$/i;

/** `Frame #`, `frame_no` and `frameNo` differ only in spelling. */
export function plainName(key: string): string {
  return key.toLowerCase().replace(/\(.*\)|\[.*\]|[^\p{L}\p{N}]/gu, '') || key;
}

export function isAmong(key: string, names: readonly string[] = []): boolean {
  return names.some((name) => plainName(name) === plainName(key));
}

const RANKS_CACHED_MAX = 10_000;
const ranks: Record<Role, Map<string, number>> = {
  tick: new Map(),
  hash: new Map(),
  id: new Map(),
};

/** How surely a key has a role: 0 is the surest, and -1 means that it has not. */
export function rankOf(key: string, role: Role, named: NamedKeys): number {
  if (named[role]?.length) return isAmong(key, named[role]) ? 0 : -1;
  const known = ranks[role].get(key);
  if (known !== undefined) return known;
  const name = plainName(key);
  const rank = USUAL_NAMES[role].findIndex((pattern) => pattern.test(name));
  if (ranks[role].size < RANKS_CACHED_MAX) ranks[role].set(key, rank);
  return rank;
}

/** The keys that may have a role, in groups of equal rank, the surest first. */
export function candidatesFor(keys: readonly string[], role: Role, named: NamedKeys): string[][] {
  return USUAL_NAMES[role]
    .map((_, rank) => keys.filter((key) => rankOf(key, role, named) === rank))
    .filter((group) => group.length > 0);
}

/** Whether a key tells of the machine that wrote the log, and not of the game. */
export function isLocal(key: string, value: unknown): boolean {
  return LOCAL_NAME.test(plainName(key)) || (typeof value === 'string' && LOCAL_VALUE.test(value));
}
