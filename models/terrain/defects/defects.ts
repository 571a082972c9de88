import { PROTOCOL, type Protocol } from '../replica/protocol.js';

interface Defect {
  description: string;
  steps: Partial<Protocol>;
}

/** Each replaces one step of the replica's protocol. */
export const DEFECTS: Readonly<Record<string, Defect>> = {
  'joiner-own-limits': {
    description: 'A joiner replays under its own keep-out margin',
    steps: {
      replayLimits: ({ limits }, { keepOutMarginMm }) => ({ ...limits, keepOutMarginMm }),
    },
  },

  'features-jump-queue': {
    description: 'Feature records overtake a sculpt record that waits for its ground',
    steps: {
      pump(replica, maxRecords) {
        replica.pump(maxRecords);
        if (!replica.data.isBlocked) return;
        // "Features need no codes, so why should they wait?"
        for (const { body } of replica.data.queue) {
          if (body.kind === 'featureOps') replica.world.applyFeatureOps(body.ops.splice(0));
        }
      },
    },
  },

  'join-off-by-one': {
    description: 'A joiner applies the last record of its save again',
    steps: {
      catchUp(replica, backlog) {
        const missed = backlog.filter(({ seq }) => seq >= replica.appliedSeq);
        if (missed.length > 0) replica.data.nextSeq = missed[0].seq;
        for (const { bytes } of missed) replica.enqueue(bytes);
      },
    },
  },

  'strokes-not-resumed': {
    description: 'A joiner resumes the open strokes of the first author only',
    steps: {
      resumeStrokes: (replica, { strokes }) =>
        replica.resumeStrokes(strokes.filter(({ author }) => author === strokes[0].author)),
    },
  },

  'burnt-ids-forgotten': {
    description: 'A joiner rebuilds the next feature id as the highest live one plus 1',
    steps: { nextFeatureId: ({ world }) => world.stack.highestId() + 1 },
  },

  'repair-keeps-digest': {
    description: "A repair does not adopt the checkpoint's digest",
    steps: {
      repair(replica, record) {
        const { sculptDigest } = replica;
        const result = replica.repair(record);
        replica.data.replayer.digest = sculptDigest;
        return result;
      },
    },
  },
};

export function protocolWith(defect: string | undefined): Protocol {
  return defect === undefined ? PROTOCOL : { ...PROTOCOL, ...DEFECTS[defect].steps };
}
