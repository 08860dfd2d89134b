// Lists a world's colliders for drawing. It reads the records behind them, as thousands of live vectors would be slow.
import type { Color, Matrix4 } from 'three';
import type { BodyState } from '../body/state.js';
import type { Collider } from '../colliders/collider.js';
import { HANDLE } from '../engine/handle.js';
import { ShapeKind } from '../wasm/generated/clatter.js';
import type { PhysicsHelperColors } from './colors.js';
import { BOX, CONE, CYLINDER, DOME, PLANE, sketchOf, SPHERE, TUBE, type Sketch } from './figures.js';
import { Placement } from './placement.js';

/** What figures are drawn on. The matrix is overwritten after the call. */
export interface Canvas {
  draw(sketch: Sketch, matrix: Matrix4, color: Color): void;
}

const _placement = /* @__PURE__ */ new Placement();

/** By the shape that a world stores, so that equal hulls share one, or by its revision if it has been edited. */
const sketches = /* @__PURE__ */ new WeakMap<object, Sketch>();

function cookedSketch(collider: Collider): Sketch {
  const { table, source, deformed } = collider[HANDLE];
  if (deformed) return { ...sketchOf(collider), isTransient: true };
  const key = (source?.isEdited ? source.revision : table?.shapeOf(collider[HANDLE])) ?? collider;
  let sketch = sketches.get(key);
  if (!sketch) sketches.set(key, (sketch = sketchOf(collider)));
  return sketch;
}

function drawCapsule(color: Color, canvas: Canvas): void {
  const { size, scale, lift } = _placement;
  scale[0] = scale[2] = size[0];
  scale[1] = size[1];
  if (size[1] > 0) canvas.draw(TUBE, _placement.toMatrix(), color);
  for (let sign = -1; sign <= 1; sign += 2) {
    // Two signs make a half turn. One would be a mirror, and turn the dome inside out.
    scale[0] = scale[1] = sign * size[0];
    lift[0] = sign * size[1];
    canvas.draw(DOME, _placement.toMatrix(), color);
  }
}

function drawShape(collider: Collider, color: Color, canvas: Canvas): void {
  const { kind } = collider[HANDLE];
  const { size, scale } = _placement;
  let sketch: Sketch;
  switch (kind) {
    case ShapeKind.Capsule:
      return drawCapsule(color, canvas);
    case ShapeKind.Box:
      sketch = BOX;
      for (let axis = 0; axis < 3; axis++) scale[axis] = size[axis];
      break;
    case ShapeKind.Sphere:
      sketch = SPHERE;
      scale[0] = scale[1] = scale[2] = size[0];
      break;
    case ShapeKind.Cylinder:
    case ShapeKind.Cone:
      sketch = kind === ShapeKind.Cone ? CONE : CYLINDER;
      scale[0] = scale[2] = size[0];
      scale[1] = size[1];
      break;
    default:
      sketch = kind === ShapeKind.Plane ? PLANE : cookedSketch(collider);
      scale[0] = scale[1] = scale[2] = 1;
  }
  canvas.draw(sketch, _placement.toMatrix(), color);
}

export function drawColliders(state: BodyState, colors: PhysicsHelperColors, canvas: Canvas): void {
  const { colliders, enabled } = state.body;
  let color = state.type === 'static' ? colors.static : colors.kinematic;
  if (state.isDynamic) color = state.isSleeping ? colors.sleeping : colors.awake;
  _placement.setBody(state);
  for (let index = 0; index < colliders.length; index++) {
    _placement.setCollider(colliders[index][HANDLE]);
    const own = colliders[index].sensor ? colors.sensor : color;
    drawShape(colliders[index], enabled ? own : colors.disabled, canvas);
  }
}
