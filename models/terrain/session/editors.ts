import type { Authority, Edit } from '../authority/authority.js';
import { type BrushMask, NO_MASK } from '../world/brush-mask.js';
import type { Feature, FeatureOp } from '../world/feature-stack.js';
import { hillyWorld } from '../world/hilly-world.js';
import type { ArgsOf, TerrainCommand } from './commands.js';

type Step = Extract<Edit, { kind: 'step' }>;

export interface EditorsData {
  /** Label → the stroke's latest step. */
  strokes: Map<string, Step>;
  /** Author → strokes begun. Authors count on their own, so their numbers collide. */
  strokeCounts: Map<number, number>;
  featureIds: Map<string, number>;
}

/** No feature has this id, so the authority refuses whatever names it. */
const NO_FEATURE = 0;

/** The people at the authority. They turn commands into edits, and leave the judging to it. */
export class Editors {
  constructor(
    private readonly data: EditorsData,
    private readonly authority: Authority,
  ) {}

  static emptyData(): EditorsData {
    return { strokes: new Map(), strokeCounts: new Map(), featureIds: new Map() };
  }

  apply({ type, args }: TerrainCommand): void {
    const { authority } = this;
    if (type === 'beginStroke') this.beginStroke(args);
    else if (type === 'dragStroke') this.dragStroke(args);
    else if (type === 'endStroke') this.endStroke(args);
    else if (type === 'patch') this.patch(args);
    else if (type === 'addFeature') this.addFeature(args);
    else if (type === 'changeFeature') this.edit({ kind: 'change', feature: this.feature(args) });
    else if (type === 'moveFeature') this.edit({ kind: 'move', ...args, id: this.idOf(args) });
    else if (type === 'removeFeature') this.edit({ kind: 'remove', id: this.idOf(args) });
    else if (type === 'announceMask') authority.announceMask(patternMask(args.pattern));
    else if (type === 'checkpoint') authority.writeCheckpoint();
    else if (type === 'reset') {
      authority.reset(hillyWorld(authority.world.data.settings, args.seed), args.limits);
    }
  }

  private beginStroke({ id, mask, dxMm, dyMm, furtherSteps, ...dab }: ArgsOf<'beginStroke'>): void {
    const stroke = this.data.strokeCounts.get(dab.author) ?? 0;
    this.data.strokeCounts.set(dab.author, stroke + 1);
    const masks = [...this.authority.world.data.masks.keys()];
    const maskHash = mask === null || masks.length === 0 ? NO_MASK : masks[mask % masks.length];
    const step: Step = { kind: 'step', ...dab, ...this.wrap(dab), stroke, maskHash };
    this.data.strokes.set(id, step);
    this.authority.submit(step);
    this.dragStroke({ id, dxMm, dyMm, steps: furtherSteps });
  }

  /** A stroke that has ended begins again. One that is dragged off the world is refused there. */
  private dragStroke({ id, dxMm, dyMm, steps }: ArgsOf<'dragStroke'>): void {
    const step = this.data.strokes.get(id);
    for (let count = 0; step && count < steps; count++) {
      const moved = { xMm: step.xMm + dxMm, yMm: step.yMm + dyMm };
      if (this.authority.submit({ ...step, ...moved }).accepted) Object.assign(step, moved);
    }
  }

  private endStroke({ id }: ArgsOf<'endStroke'>): void {
    const step = this.data.strokes.get(id);
    if (step) this.authority.submit({ ...step, kind: 'strokeEnd' });
  }

  private patch({ author, width, height, code, ...point }: ArgsOf<'patch'>): void {
    const { cellSizeMm } = this.authority.world.grid;
    const { xMm, yMm } = this.wrap(point);
    const [x, y] = [Math.floor(xMm / cellSizeMm), Math.floor(yMm / cellSizeMm)];
    const codes = Array.from({ length: width * height }, (_, index) => code ^ index);
    this.authority.submit({ kind: 'patch', author, x, y, width, codes });
  }

  private addFeature(args: ArgsOf<'addFeature'>): void {
    this.data.featureIds.set(args.id, this.authority.world.stack.data.nextId + args.abandonedIds);
    const feature = this.feature(args);
    const id = feature.id + 1;
    const undone: FeatureOp[] = [
      { kind: 'add', feature: { ...feature, id } },
      { kind: 'remove', id },
    ];
    this.edit({ kind: 'add', feature }, ...(args.undoesCopy ? undone : []));
  }

  private edit(...ops: FeatureOp[]): void {
    this.authority.submit({ kind: 'featureOps', ops });
  }

  private feature(args: ArgsOf<'changeFeature'>): Feature {
    return { ...args, ...this.wrap(args), id: this.idOf(args) };
  }

  private idOf({ id }: { id: string }): number {
    return this.data.featureIds.get(id) ?? NO_FEATURE;
  }

  private wrap({ xMm, yMm }: { xMm: number; yMm: number }): { xMm: number; yMm: number } {
    const { cellsX, cellsY, cellSizeMm } = this.authority.world.grid;
    return { xMm: xMm % (cellsX * cellSizeMm), yMm: yMm % (cellsY * cellSizeMm) };
  }
}

function patternMask(pattern: number): BrushMask {
  const edge = pattern + 2;
  return Uint8Array.from({ length: edge * edge }, (_, index) => 255 - ((index * 97) % 256));
}
