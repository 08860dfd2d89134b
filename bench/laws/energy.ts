import type { Body } from 'clatter';
import type { Vector3 } from 'three';
import { vec } from './lab.js';

/** Steady motion: along a line, or about the y axis. */
export interface Drift {
  velocity: Vector3;
  spin: Vector3;
}

export const STILL: Drift = { velocity: vec(), spin: vec() };

export const massOf = (bodies: readonly Body[]) => bodies.reduce((sum, { mass }) => sum + mass, 0);

/** The velocity of a point that moves with a drift. */
export const driftAt = ({ velocity, spin }: Drift, point: Vector3) => spin.clone().cross(point).add(velocity);

/**
 * Measures the bodies' potential and kinetic energy, rotation included, in J. On drifting scenery it measures in the
 * scenery's frame, where contacts do no work; in a turning frame that is the Jacobi integral.
 */
export function energyMeter(bodies: readonly Body[], drift = STILL): () => number {
  const inertias = bodies.map((body) => body.massProperties!.inertia);
  const energyOf = (body: Body, index: number) => {
    const { mass, worldCenterOfMass: centre, velocity, angularVelocity } = body;
    const { gravity, time } = body.world!;
    const toLocal = body.quaternion.clone().conjugate();
    const spinEnergy = (spin: Vector3) => {
      const local = spin.clone().applyQuaternion(toLocal);
      return local.clone().applyMatrix3(inertias[index]).dot(local) / 2;
    };
    const potential = -mass * (gravity.dot(centre) - time * gravity.dot(drift.velocity));
    const kinetic = (mass * driftAt(drift, centre).distanceToSquared(velocity)) / 2;
    const centrifugal = (mass * drift.spin.clone().cross(centre).lengthSq()) / 2 + spinEnergy(drift.spin);
    return potential + kinetic + spinEnergy(angularVelocity.clone().sub(drift.spin)) - centrifugal;
  };
  return () => bodies.reduce((sum, body, index) => sum + energyOf(body, index), 0);
}
