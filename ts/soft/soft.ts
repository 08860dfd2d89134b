// What lies behind a cloth, a rope or a soft body.
import { Vector3 } from 'three';
import type { Body, MeshCollider, World } from '../index.js';
import { HANDLE, type Simulation } from '../internal.js';
import { SoftRecord } from '../wasm/generated/clatter.js';
import type { Drawing } from './drawing.js';
import { ActiveGrab, type Grip } from './grab.js';
import { Holds } from './holds.js';
import type { Model } from './model/model.js';
import { SoftState } from './state.js';
import type { Wearer } from './wearer.js';

/** Half the density of air, times the drag coefficient of a plate, in kg/m³. */
const PLATE_DRAG = 0.5 * 1.2 * 1.2;

const _origin = /* @__PURE__ */ new Vector3();
const _point = /* @__PURE__ */ new Vector3();

export class Soft {
  readonly model: Model;
  readonly state: SoftState;
  readonly body: Body;
  readonly collider: MeshCollider;
  readonly holds = new Holds(this);
  wearer: Wearer | undefined = undefined;
  /** Whether wasm has yet to be given its particles as they now are. */
  isStale = true;
  private drawing: Drawing | undefined = undefined;
  /** x, y and z of each particle as it was last drawn, and at which share of the step. That is NaN once they have changed. */
  private readonly drawn: Float32Array;
  private drawnAlpha = NaN;

  /** A closed surface meets the wind with only half of its triangles. */
  constructor(model: Model, body: Body, collider: MeshCollider, isClosed: boolean) {
    const { count, spacing, substepRate, compliance, recipe } = model;
    const state = new SoftState(count);
    [this.model, this.state, this.body, this.collider] = [model, state, body, collider];
    this.drawn = new Float32Array(3 * count);
    state.record[SoftRecord.Thickness] = recipe.material.thickness;
    state.record[SoftRecord.Spacing] = spacing;
    state.record[SoftRecord.SubstepRate] = substepRate;
    state.record[SoftRecord.Drag] = isClosed ? PLATE_DRAG / 2 : PLATE_DRAG;
    state.record[SoftRecord.Compliance] = compliance;
    collider[HANDLE].deformed = surfaceOf(model, state);
  }

  /** The simulation that it takes part in, if that is a world's. */
  simulationIn(world: World | undefined): Simulation | undefined {
    const { body, collider } = this;
    const isWhole = body.world === world && body.enabled && body.colliders[0] === collider;
    return isWhole ? body[HANDLE].simulation : undefined;
  }

  positionOf(particle: number, target: Vector3): Vector3 {
    return target.fromArray(this.state.positions, 4 * particle).add(this.body.position);
  }

  massOf(particle: number): number {
    return 1 / this.model.particles[4 * particle + 3];
  }

  addVelocity({ x, y, z }: Vector3): void {
    const { velocities } = this.state;
    for (let at = 0; at < velocities.length; at += 4) {
      velocities[at] += x;
      velocities[at + 1] += y;
      velocities[at + 2] += z;
    }
    this.edited();
  }

  grab(grip: Grip, target: Vector3): ActiveGrab {
    const { state } = this;
    const grab = new ActiveGrab(grip, target, (own) => (state.grabs = state.grabs.filter((other) => other !== own)));
    state.grabs = [...state.grabs, grab];
    return grab;
  }

  /** Takes note that the program has changed its particles. */
  edited(): void {
    this.state.wake();
    this.replaced();
  }

  /** Takes note that its state has been overwritten. */
  replaced(): void {
    this.isStale = true;
    this.moved();
  }

  moved(): void {
    this.drawnAlpha = NaN;
  }

  setDrawing(drawing: Drawing | undefined): void {
    this.drawing = drawing;
    this.moved();
  }

  painted(name: string): Set<number> | undefined {
    return this.drawing?.painted?.(name);
  }

  /** Draws it `alpha` of the way through the last step. */
  draw(alpha: number): void {
    const { drawing, drawn } = this;
    const { record, positions, previous, travel } = this.state;
    if (!drawing) return;
    const behind = record[SoftRecord.HasMoved] ? 1 - alpha : 0;
    const hasChanged = this.drawnAlpha !== 1 - behind;
    for (let at = 0, from = 0; hasChanged && at < drawn.length; at += 3, from += 4) {
      drawn[at] = positions[from] + (previous[from] - positions[from]) * behind;
      drawn[at + 1] = positions[from + 1] + (previous[from + 1] - positions[from + 1]) * behind;
      drawn[at + 2] = positions[from + 2] + (previous[from + 2] - positions[from + 2]) * behind;
    }
    this.drawnAlpha = 1 - behind;
    _origin.copy(this.body.position).addScaledVector(travel, -behind);
    drawing.draw(drawn, _origin.add(this.holds.drawingLag(drawn, _origin, _point)), hasChanged);
  }
}

/** Gives the surface as it is at any time. It must not lead to the body. A rope's triangles are its segments. */
function surfaceOf(
  { recipe, count }: Model,
  state: SoftState,
): () => { positions: Float32Array; indices: Uint32Array } {
  const segments = Uint32Array.from({ length: recipe.triangles.length ? 0 : 3 * (count - 1) }, (_, at) =>
    Math.ceil(at / 3),
  );
  return () => ({
    positions: state.positions.filter((_, at) => at % 4 < 3),
    indices: (segments.length > 0 ? segments : recipe.triangles).slice(),
  });
}
