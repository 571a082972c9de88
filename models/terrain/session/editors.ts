import type { Authority, Edit } from '../authority/authority.js';
import { type BrushMask, maskHash as hashOfMask, NO_MASK } from '../world/brush-mask.js';
import type { FeatureOp } from '../world/feature-stack.js';
import { hillyWorld } from '../world/hilly-world.js';
import type { ArgsOf, OperationArgs, TerrainCommand } from './commands.js';

type Step = Extract<Edit, { kind: 'step' }>;

export interface EditorsData {
  /** Label → the stroke's latest step. */
  strokes: Map<string, Step>;
  /** Author → strokes begun. Authors count on their own, so their numbers collide. */
  strokeCounts: Map<number, number>;
  featureIds: Map<string, number>;
}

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
    else if (type === 'patch') this.patch(args);
    else if (type === 'addFeature') this.addFeature(args);
    else if (type === 'editFeature') this.editFeature(args);
    else if (type === 'checkpoint') authority.writeCheckpoint();
    else if (type === 'reset') {
      authority.reset(hillyWorld(authority.world.data.settings, args.seed), args.limits);
    } else if (type !== 'join' && type !== 'pace') this.operate(type, args);
  }

  private operate(name: string, { settings = null, ...circle }: OperationArgs): void {
    const area = { ...circle, ...this.wrap(circle) };
    this.authority.submit({ kind: 'operation', name, ...area, settings: JSON.stringify(settings) });
  }

  private beginStroke({ id, mask, dxMm, dyMm, furtherSteps, ...dab }: ArgsOf<'beginStroke'>): void {
    const stroke = this.data.strokeCounts.get(dab.author) ?? 0;
    this.data.strokeCounts.set(dab.author, stroke + 1);
    const maskHash = mask === null ? NO_MASK : this.announce(patternMask(mask));
    const step: Step = { kind: 'step', ...dab, ...this.wrap(dab), stroke, maskHash };
    this.data.strokes.set(id, step);
    this.authority.submit(step);
    this.dragStroke({ id, dxMm, dyMm, steps: furtherSteps, ends: false });
  }

  /** A stroke that has ended begins again. One that is dragged off the world is refused there. */
  private dragStroke({ id, dxMm, dyMm, steps, ends }: ArgsOf<'dragStroke'>): void {
    const step = this.data.strokes.get(id);
    if (!step) return;
    for (let count = 0; count < steps; count++) {
      const moved = { xMm: step.xMm + dxMm, yMm: step.yMm + dyMm };
      if (this.authority.submit({ ...step, ...moved }).accepted) Object.assign(step, moved);
    }
    if (ends) this.authority.submit({ ...step, kind: 'strokeEnd' });
  }

  private announce(mask: BrushMask): bigint {
    this.authority.announceMask(mask);
    return hashOfMask(mask);
  }

  private patch({ author, width, height, code, ...point }: ArgsOf<'patch'>): void {
    const { cellSizeMm } = this.authority.world.grid;
    const { xMm, yMm } = this.wrap(point);
    const [x, y] = [Math.floor(xMm / cellSizeMm), Math.floor(yMm / cellSizeMm)];
    const codes = Array.from({ length: width * height }, (_, index) => code ^ index);
    this.authority.submit({ kind: 'patch', author, x, y, width, codes });
  }

  private addFeature({
    id: label,
    abandonedIds,
    undoesCopy,
    ...footprint
  }: ArgsOf<'addFeature'>): void {
    const id = this.authority.world.stack.data.nextId + abandonedIds;
    this.data.featureIds.set(label, id);
    const feature = { ...footprint, ...this.wrap(footprint), id };
    const ops: FeatureOp[] = [{ kind: 'add', feature }];
    if (undoesCopy) {
      ops.push(
        { kind: 'add', feature: { ...feature, id: id + 1 } },
        { kind: 'remove', id: id + 1 },
      );
    }
    this.authority.submit({ kind: 'featureOps', ops });
  }

  private editFeature({ id: label, edit }: ArgsOf<'editFeature'>): void {
    const id = this.data.featureIds.get(label);
    if (id === undefined) return;
    const op: FeatureOp =
      edit.kind === 'change'
        ? { kind: 'change', feature: { ...edit, ...this.wrap(edit), id } }
        : { ...edit, id };
    this.authority.submit({ kind: 'featureOps', ops: [op] });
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
