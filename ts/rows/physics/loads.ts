// What a row does to its body in a step: held forces, a target, wind and pushes.
import { Vector3 } from 'three';
import type { Body } from '../../index.js';
import { rotationVectorOf } from '../../internal.js';
import { LOADS, type Loads } from '../format/body.js';
import { read } from '../format/values.js';
import type { Row } from '../types.js';
import { rotation, vector } from '../vectors.js';
import { dataPath } from './overrides.js';

export function readLoads(row: Row): Loads | undefined {
  const { force, torque, target, wind, pushes } = row.data;
  if ((force ?? torque ?? target ?? wind ?? pushes) == null) return undefined;
  return read(LOADS, { force, torque, target, wind, pushes }, dataPath(row));
}

function steer(body: Body, { pos, rot }: NonNullable<Loads['target']>, dt: number): void {
  const position = pos ? vector(pos) : body.position.clone();
  const quaternion = rot ? rotation(rot) : body.quaternion.clone();
  if (body.type === 'kinematic') return body.moveTo(position, quaternion);
  const center = body.massProperties?.centerOfMass.clone() ?? new Vector3();
  body.velocity = center.applyQuaternion(quaternion).add(position).sub(body.worldCenterOfMass).divideScalar(dt);
  const turn = quaternion.multiply(body.quaternion.clone().conjugate());
  body.angularVelocity = rotationVectorOf(turn, new Vector3()).divideScalar(dt);
}

export function applyLoads(body: Body, { force, torque, target, wind, pushes }: Loads, dt: number): void {
  if (!body.enabled || body.type === 'static') return;
  if (target) steer(body, target, dt);
  if (force) body.applyForce(vector(force));
  if (torque) body.applyTorque(vector(torque));
  if (wind) body.applyWind(vector(wind.wind), { drag: wind.drag, lift: wind.lift, maxSpeed: wind.maxSpeed });
  for (const { impulse, point, angular } of pushes ?? []) {
    if (impulse) body.applyImpulse(vector(impulse), point && vector(point));
    if (angular) body.angularVelocity.add(vector(angular).applyMatrix3(body.worldInverseInertia));
  }
}
