// What bodies learn of each other: `touching`, `visitors` and `hits`.
import { Vector3, type Vector3Like } from 'three';
import type { Body, ContactEvent, SensorEvent, World } from '../../index.js';
import { manifoldsOf } from '../../internal.js';
import { toVec3 } from '../vectors.js';
import { writableDataOf } from './overrides.js';
import { RowBody } from './row-body.js';
import { shapeOf, solidOf, type Solid } from './solid.js';

function count(body: Body, name: 'touching' | 'visitors', other: Body, begins: boolean): void {
  const solid = solidOf(body);
  if (solid instanceof RowBody) solid.count(name, solidOf(other).id, begins);
}

function noteContact({ bodyA, bodyB, colliderA, colliderB }: ContactEvent, begins: boolean): void {
  if (!shapeOf(colliderA).enableContactEvents && !shapeOf(colliderB).enableContactEvents) return;
  count(bodyA, 'touching', bodyB, begins);
  count(bodyB, 'touching', bodyA, begins);
}

function noteVisit({ sensor, sensorBody, collider, body }: SensorEvent, begins: boolean): void {
  if (!shapeOf(sensor).enableSensorEvents || !shapeOf(collider).enableSensorEvents) return;
  count(sensorBody, 'visitors', body, begins);
}

export function listen(world: World): void {
  world.on('sensorEnter', (event) => noteVisit(event, true));
  world.on('sensorExit', (event) => noteVisit(event, false));
  world.on('contactBegin', (event) => noteContact(event, true));
  world.on('contactEnd', (event) => noteContact(event, false));
}

interface Impact {
  readonly a: Solid;
  readonly b: Solid;
  readonly point: Vector3Like;
  /** From a to b. */
  readonly normal: Vector3Like;
  readonly speed: number;
}

/** The hardest impact of each pair of bodies in a step, by their ids. */
export type Impacts = Map<string, Impact>;

export function findImpacts(solid: Solid, threshold: number, impacts: Impacts): void {
  if (!solid.wantsHits() || solid.body.isSleeping) return;
  for (const { bodyA, bodyB, colliderA, colliderB, normal, points } of manifoldsOf(solid.body)) {
    const [a, b] = [solidOf(bodyA), solidOf(bodyB)];
    if (!a.wantsHits(colliderA) && !b.wantsHits(colliderB)) continue;
    for (const { point, normalVelocity, totalNormalImpulse } of points) {
      const speed = -normalVelocity;
      if (speed <= threshold || totalNormalImpulse <= 0) continue;
      const pair = `${Math.min(a.id, b.id)} ${Math.max(a.id, b.id)}`;
      if (speed > (impacts.get(pair)?.speed ?? 0)) impacts.set(pair, { a, b, point, normal, speed });
    }
  }
}

function writeHit(solid: Solid, other: Solid, { point, speed }: Impact, normal: Vector3Like): void {
  if (!(solid instanceof RowBody)) return;
  const hits = (writableDataOf(solid.row).hits ??= []);
  hits.push({ with: other.id, point: toVec3(point), normal: toVec3(normal), speed });
  hits.sort((first, second) => first.with - second.with);
}

/** An impact may take two steps, the first of which closes the gap. It is a hit in the first alone. */
export function writeHits(impacts: Impacts, earlier: Impacts): void {
  for (const [pair, impact] of impacts) {
    if (earlier.has(pair)) continue;
    writeHit(impact.b, impact.a, impact, impact.normal);
    writeHit(impact.a, impact.b, impact, new Vector3().copy(impact.normal).negate());
  }
}
