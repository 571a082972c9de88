const EXPLANATIONS = {
  'not-a-snapshot': 'it does not start like a snapshot',
  version: 'it is in another version of the format',
  layout: 'it was taken with another registry',
  profile: 'it was taken with another hash profile',
  damaged: 'it is cut short or damaged',
  hash: 'the rebuilt world has another hash, so a hashed value was not saved or not recomputed',
};

export type RefusalReason = keyof typeof EXPLANATIONS;

/** A snapshot was not restored. The world is as it was. */
export class SnapshotRefusal extends Error {
  override name = 'SnapshotRefusal';

  constructor(
    readonly reason: RefusalReason,
    options?: ErrorOptions,
  ) {
    super(`The snapshot was refused: ${EXPLANATIONS[reason]}.`, options);
  }
}
