const EXPLANATIONS = {
  magic: 'it does not start like one',
  version: 'it is in another version of the format',
  layout: 'it was made with another registry',
  profile: 'it was made with another hash profile',
  damaged: 'it is cut short or damaged',
  hash: "the rebuilt world does not have the sender's hash",
};

export type Refusable = 'snapshot' | 'repair request' | 'repair';

/** A snapshot, or a message of a repair, was not accepted. The world is as it was. */
export class SnapshotRefusal extends Error {
  override name = 'SnapshotRefusal';

  constructor(
    what: Refusable,
    readonly reason: keyof typeof EXPLANATIONS,
    detail?: string,
  ) {
    super(`The ${what} was refused: ${EXPLANATIONS[reason]}${detail ? ` (${detail})` : ''}.`);
  }
}
