/** What the second peer has under `locale`, `timezone` and `clock`. */
export interface EnvironmentSettings {
  locale: string;
  timezone: string;
  /** Virtual seconds per second of the first peer. */
  clockRate: number;
  clockOffsetMs: number;
}
