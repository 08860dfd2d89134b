// Reads what a query found. Everything is copied out of wasm before a filter runs, as it may do anything.
import { Vector3 } from 'three';
import { includes } from '../body/collider-list.js';
import { HANDLE } from '../engine/handle.js';
import { HitRecord } from '../wasm/generated/clatter.js';
import { heap, mailbox } from '../wasm/runtime.js';
import type { Simulation } from '../world/simulation.js';
import type { OverlapHit, QueryFilter, QueryHit, TouchedFace } from './types.js';

type Filter = QueryFilter['filter'];

function vectorAt(view: Float64Array, start: number): Vector3 {
  return new Vector3(view[start], view[start + 1], view[start + 2]);
}

/** A vector of the last answer. */
export function readVector(field: number): Vector3 {
  return vectorAt(heap(), mailbox() + field);
}

export function readOverlap(simulation: Simulation): OverlapHit {
  return simulation.overlapAt(heap(), mailbox() + HitRecord.Collider);
}

/** Gives a `report` the face that begins at `start`, if there is one. */
export function withFace<Report extends TouchedFace>(report: Report, view: Float64Array, start: number): Report {
  if (view[start] < 0) return report;
  report.faceIndex = view[start];
  report.materialIndex = view[start + 1];
  return report;
}

export function readHit(simulation: Simulation): QueryHit {
  const view = heap();
  const start = mailbox();
  const { body, collider } = simulation.overlapAt(view, start + HitRecord.Collider);
  const hit: QueryHit = {
    body,
    collider,
    distance: view[start + HitRecord.Distance],
    point: vectorAt(view, start + HitRecord.Point),
    normal: vectorAt(view, start + HitRecord.Normal),
  };
  return withFace(hit, view, start + HitRecord.Face);
}

function readAll<T>(simulation: Simulation, count: number, read: (simulation: Simulation) => T): T[] {
  const hits: T[] = [];
  for (let index = 0; index < count; index++) {
    simulation.raw.readHit(index);
    hits.push(read(simulation));
  }
  return hits;
}

/** Asks a filter about a hit, unless an earlier call of it has removed the collider. */
function passes({ world }: Simulation, { body, collider }: OverlapHit, filter: NonNullable<Filter>): boolean {
  return body.world === world && includes(body[HANDLE].colliders, collider) && filter(body, collider);
}

/** Those of the last query's `count` hits that `filter` approves. */
export function allPassing<T extends OverlapHit>(
  simulation: Simulation,
  count: number,
  filter: Filter,
  read: (simulation: Simulation) => T,
): T[] {
  const hits = readAll(simulation, count, read);
  return filter ? hits.filter((hit) => passes(simulation, hit, filter)) : hits;
}

function searchHits(simulation: Simulation, count: number, filter: NonNullable<Filter>): QueryHit | undefined {
  return readAll(simulation, count, readHit).find((hit) => passes(simulation, hit, filter));
}

/** The first of them. With a filter, the query must have kept all its hits. */
export function firstPassing(simulation: Simulation, count: number, filter: Filter): QueryHit | undefined {
  if (count === 0) return undefined;
  return filter ? searchHits(simulation, count, filter) : readHit(simulation);
}
