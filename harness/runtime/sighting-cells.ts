import type { Sighting, SightingCells } from './protocol.js';

export function toCells(sightings: readonly Sighting[]): SightingCells {
  const cells: SightingCells = [];
  for (const each of sightings) {
    cells.push(each.peer, each.serial, each.tick, each.cause, each.digest, each.hash);
    cells.push(each.position, each.detected, each.hiddenFloats, each.hiddenDoubles);
    cells.push(each.empty, each.sample, each.capture);
  }
  return cells;
}

/** Appends the sightings that `toCells` was given. */
export function readCells(cells: SightingCells, sightings: Sighting[]): void {
  for (let at = 0; at < cells.length; ) {
    const fields: Record<keyof Sighting, unknown> = {
      peer: cells[at++],
      serial: cells[at++],
      tick: cells[at++],
      cause: cells[at++],
      digest: cells[at++],
      hash: cells[at++],
      position: cells[at++],
      detected: cells[at++],
      hiddenFloats: cells[at++],
      hiddenDoubles: cells[at++],
      empty: cells[at++],
      sample: cells[at++],
      capture: cells[at++],
    };
    sightings.push(fields as Sighting);
  }
}
