import { Matrix3, Matrix4, Quaternion, Vector3, type Vector3Like } from 'three';
import { PhysicsError, type Behavior, type Body, type World } from '../../index.js';
import { checkBoolean, checkNumber, checkOptions, keepUnproxied, mustBe, type Names } from '../../internal.js';
import { gravityOn } from '../gravity.js';
import { checkVelocity, COEFFICIENT } from '../limits.js';
import { displacesWater, hullOfColliders } from './colliders.js';
import { Immersion } from './immersion.js';
import { hullOf, type Hull } from './lumps.js';
import { swimmers } from './swimmers.js';

/** The y of the water's surface, in metres: one level, or a function of place and time. `-Infinity` is dry land. */
export type WaterHeight = number | ((x: number, z: number, time: number) => number);

/** What `new Buoyancy` takes. */
export interface BuoyancyOptions {
  /** Where the surface is. @default 0 */
  waterHeight?: WaterHeight;
  /** Of the water, in kg/m³. @default 1000 */
  density?: number;
  /**
   * The force on what is under water, for each kg that it displaces and each m/s through the water, in 1/s.
   * @default 2
   */
  drag?: number;
  /** The water's velocity, in m/s. @default (0, 0, 0) */
  current?: Vector3Like;
  /** Whether a body that has no voxels floats by its colliders. A ragdoll's parts always do. @default false */
  byColliders?: boolean;
}

const OPTIONS: Names<BuoyancyOptions> = { waterHeight: 1, density: 1, drag: 1, current: 1, byColliders: 1 };

/** The most that the square of a body's bobbing may be, in radians a step. A quicker one would gain energy. */
const MAX_BOBBING = 0.5;

const _toBody = /* @__PURE__ */ new Quaternion();
const _matrix = /* @__PURE__ */ new Matrix4();
const _inverseInertia = /* @__PURE__ */ new Matrix3();
const _gravity = /* @__PURE__ */ new Vector3();
const _point = /* @__PURE__ */ new Vector3();
const _arm = /* @__PURE__ */ new Vector3();
const _up = /* @__PURE__ */ new Vector3();
const _vector = /* @__PURE__ */ new Vector3();

/**
 * A behaviour that floats a body by its voxels, or else by its colliders. One may be added to many bodies.
 *
 * @example
 * const boat = world.addBody(hull, { shape: 'voxels', density: 500, collider: 'convex' });
 * boat.addBehavior(new Buoyancy({ waterHeight: (x, z, time) => waves.heightAt(x, z, time) }));
 */
export class Buoyancy implements Behavior {
  /** The water's velocity, in m/s. Edit it in place. */
  readonly current = new Vector3();

  readonly #immersion = new Immersion();
  readonly #byColliders: boolean;
  #waterHeight: WaterHeight = 0;
  #density = 0;
  #drag = 0;

  constructor(options: BuoyancyOptions = {}) {
    checkOptions(options, 'Buoyancy', new.target === Buoyancy && OPTIONS);
    const { waterHeight = 0, density = 1000, drag = 2, current } = options;
    this.#byColliders = checkBoolean(options.byColliders ?? false, 'Buoyancy: byColliders');
    this.waterHeight = waterHeight;
    this.density = density;
    this.drag = drag;
    if (current !== undefined) this.current.copy(checkVelocity(current, 'Buoyancy: current'));
  }

  /** Where the surface is. */
  get waterHeight(): WaterHeight {
    return this.#waterHeight;
  }
  set waterHeight(value: WaterHeight) {
    if (typeof value !== 'function' && !isHeight(value)) {
      throw new PhysicsError(mustBe('Buoyancy.waterHeight', 'a number or a function', value));
    }
    this.#waterHeight = value;
  }

  /** Of the water, in kg/m³. */
  get density(): number {
    return this.#density;
  }
  set density(value: number) {
    this.#density = checkNumber(value, COEFFICIENT, 'Buoyancy.density');
  }

  /** The force on what is under water, for each kg that it displaces and each m/s through the water, in 1/s. */
  get drag(): number {
    return this.#drag;
  }
  set drag(value: number) {
    this.#drag = checkNumber(value, COEFFICIENT, 'Buoyancy.drag');
  }

  /** `Body.addBehavior` calls this. @throws PhysicsError if the body has nothing to float by. */
  attach(body: Body): void {
    const solids = body.colliders.filter(displacesWater);
    if (body.voxels || solids.some((collider) => this.#byColliders || swimmers.has(collider))) return;
    throw new PhysicsError(
      "Buoyancy: the body has no voxels. Make it with shape: 'voxels' or voxels: Voxels.fromGeometry(geometry), or give it a solid collider and the Buoyancy byColliders: true.",
    );
  }

  /** Applies lift and drag. The world calls this. */
  fixedUpdate(body: Body, timestep: number, world: World): void {
    const { voxels, massProperties } = body;
    if (!massProperties || !body.isDynamic || !body.enabled) return;
    checkVelocity(this.current, 'Buoyancy.current');
    const hull = voxels ? hullOf(voxels) : hullOfColliders(body);
    if (!hull) return;
    this.#immerse(body, hull, massProperties.centerOfMass, world);
    const { volume, moment } = this.#immersion;
    if (volume === 0) return;
    const gravity = gravityOn(body, world, _gravity);
    const lift = _point.copy(gravity).multiplyScalar(-this.#density * volume);
    body.applyForce(lift);
    body.applyTorque(body.directionToWorld(_arm.copy(moment)).divideScalar(volume).cross(lift));
    const rise = timestep * (lift.y / body.mass + gravity.y);
    this.#resist(body, _inverseInertia.copy(massProperties.inertia).invert(), rise, timestep);
  }

  #immerse(body: Body, hull: Hull, centerOfMass: Vector3, world: World): void {
    const { timestep, time } = world;
    const immersion = this.#immersion;
    const water = this.#waterHeight;
    const weightDensity = this.#density * gravityOn(body, world, _gravity).length();
    _matrix.makeRotationFromQuaternion(body.quaternion).setPosition(body.position);
    _up.set(0, 1, 0).applyQuaternion(_toBody.copy(body.quaternion).conjugate());
    // A thin, light body would bob too fast for the step, so the water takes hold of it over a greater depth.
    const leastHeight = (weightDensity * hull.volume * timestep * timestep) / (body.mass * MAX_BOBBING);
    const softening = leastHeight / thicknessOf(hull.size);
    immersion.clear();
    immersion.spin.copy(body.angularVelocity).applyQuaternion(_toBody);
    for (const { center, size, volume, toLump } of hull.lumps) {
      const { x, y, z } = _point.copy(center).applyMatrix4(_matrix);
      const surface = typeof water === 'number' ? water : water(x, z, time);
      if (!isHeight(surface)) throw new PhysicsError(mustBe('Buoyancy: what waterHeight returns', 'a number', surface));
      // A tilted box is taken for an upright one whose volume is as widely spread in height.
      const height = (toLump ? _vector.copy(_up).applyQuaternion(toLump) : _vector.copy(_up)).multiply(size).length();
      const depth = surface - y + height / 2;
      if (depth <= 0) continue;
      const span = Math.max(height, softening * thicknessOf(size));
      // A force that is held through a step lags the waterline by about half of one, which this damping undoes.
      const lag = depth < span ? (weightDensity * timestep) / (2 * span) : 0;
      const damping = this.#drag * this.#density * Math.min(depth / height, 1) + lag;
      immersion.add(_arm.subVectors(center, centerOfMass), Math.min(depth / span, 1) * volume, damping * volume);
    }
    // Without this, a ball that floats high would roll on the water as on a floor.
    immersion.spread(thicknessOf(hull.size) / 2);
  }

  /**
   * Drag, cut down as implicit Euler would, so that it never turns a light body back. `rise` is lift's gain in speed.
   */
  #resist(body: Body, { elements }: Matrix3, rise: number, timestep: number): void {
    const { damping, dampingMoment, spinDamping, spinTorque } = this.#immersion;
    if (damping === 0) return;
    const arm = body.directionToWorld(_arm.copy(dampingMoment)).divideScalar(damping);
    const flow = _point.subVectors(body.velocity, this.current);
    const spinRate = spinDamping.dot(_vector.set(elements[0], elements[4], elements[8]));
    const torque = body.directionToWorld(spinTorque).addScaledVector(_vector.crossVectors(arm, flow), -damping);
    body.applyTorque(torque.divideScalar(1 + timestep * spinRate));

    const { y } = flow.add(_vector.crossVectors(body.angularVelocity, arm));
    flow.y += rise;
    flow.divideScalar(1 + (timestep * damping) / body.mass);
    // A body that is held down does not gain the speed that its lift would give it.
    flow.y = Math.min(Math.max(flow.y, Math.min(y, 0)), Math.max(y, 0));
    body.applyForce(flow.multiplyScalar(-damping));
  }
}

keepUnproxied(Buoyancy.prototype);

function isHeight(value: unknown): boolean {
  return typeof value === 'number' && !Number.isNaN(value);
}

function thicknessOf({ x, y, z }: Vector3): number {
  return Math.min(x, y, z);
}
