// A saloon car, and the road under it.
import { Body, BoxCollider, PlaneCollider, type BodyOptions, type ColliderOptions, type World } from 'clatter';
import { RaycastVehicle, type RaycastVehicleOptions, type VehicleWheelOptions } from 'clatter/game';
import { Quaternion } from 'three';
import { addStatic, GRAVITY, makeWorld, vec } from '../api/support.js';

/** Front left, front right, rear left and rear right. */
export const HUBS = [vec(0.8, -0.35, 1.3), vec(-0.8, -0.35, 1.3), vec(0.8, -0.35, -1.3), vec(-0.8, -0.35, -1.3)];
export const MASS = 1200;
export const WEIGHT = MASS * GRAVITY;

export const wheelsWith = (front: VehicleWheelOptions, rear: VehicleWheelOptions) =>
  HUBS.map((position, index) => ({ position, ...(index < 2 ? front : rear) }));

export function addCar(world: World, options: Partial<RaycastVehicleOptions> = {}, body: BodyOptions = {}, scale = 1) {
  const colliders = [new BoxCollider({ size: vec(1.8, 0.6, 4).multiplyScalar(scale) })];
  const position = vec(0, 0.7 * scale).applyQuaternion(new Quaternion().copy(body.quaternion ?? new Quaternion()));
  const chassis = new Body({ mass: MASS * scale ** 3, position, colliders, ...body });
  const wheels = HUBS.map((hub) => ({ position: hub.clone().multiplyScalar(scale) }));
  return world.use(new RaycastVehicle({ chassis, wheels, wheelRadius: 0.35 * scale, ...options }));
}

export function onRoad(
  options: Partial<RaycastVehicleOptions> = {},
  body: BodyOptions = {},
  material: ColliderOptions = {},
) {
  const world = makeWorld();
  const road = addStatic(world, new PlaneCollider(material));
  return { world, road, car: addCar(world, options, body) };
}

export const uprightness = ({ chassis }: RaycastVehicle) => chassis.directionToWorld(vec(0, 1)).y;
