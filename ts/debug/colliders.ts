// Lists a world's colliders for drawing. It reads the records behind them, as thousands of live vectors would be slow.
import type { Color } from 'three';
import { BodyRecord, ColliderRecord, ShapeKind } from '../wasm/generated/clatter.js';
import type { Attachment } from '../world/collider-table.js';
import type { Member } from '../world/member.js';
import type { PhysicsHelperColors } from './colors.js';
import { BOX, CONE, CYLINDER, DOME, PLANE, sketchOf, SPHERE, TUBE, type Sketch } from './figures.js';
import type { Layer } from './layer.js';
import { Placement } from './placement.js';

const _placement = /* @__PURE__ */ new Placement();

/** By the shape that a world stores, so that equal hulls share one. */
const sketches = /* @__PURE__ */ new WeakMap<object, Sketch>();

function cookedSketch({ collider, stored }: Attachment): Sketch {
  const key = stored ?? collider;
  let sketch = sketches.get(key);
  if (!sketch) sketches.set(key, (sketch = sketchOf(collider)));
  return sketch;
}

function drawCapsule(size: readonly number[], color: Color, layer: Layer): void {
  const { scale, lift } = _placement;
  scale[0] = scale[2] = size[0];
  scale[1] = size[1];
  if (size[1] > 0) layer.draw(TUBE, _placement.toMatrix(), color);
  for (let sign = -1; sign <= 1; sign += 2) {
    // Two signs make a half turn. One would be a mirror, and turn the dome inside out.
    scale[0] = scale[1] = sign * size[0];
    lift[0] = sign * size[1];
    layer.draw(DOME, _placement.toMatrix(), color);
  }
}

function drawShape(attachment: Attachment, color: Color, layer: Layer): void {
  const { kind, size } = attachment.state.shape;
  const { scale } = _placement;
  let sketch: Sketch;
  switch (kind) {
    case ShapeKind.Capsule:
      return drawCapsule(size, color, layer);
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
      sketch = kind === ShapeKind.Plane ? PLANE : cookedSketch(attachment);
      scale[0] = scale[1] = scale[2] = 1;
  }
  layer.draw(sketch, _placement.toMatrix(), color);
}

export function drawColliders(member: Member, colors: PhysicsHelperColors, layer: Layer): void {
  const { state, attachments } = member;
  const isEnabled = state.values[BodyRecord.Enabled] === 1;
  let color = state.type === 'static' ? colors.static : colors.kinematic;
  if (state.type === 'dynamic') color = member.isAwake() ? colors.awake : colors.sleeping;
  _placement.setBody(state.row);
  for (let index = 0; index < attachments.length; index++) {
    const { values } = attachments[index].state;
    _placement.setCollider(values);
    const own = values[ColliderRecord.Sensor] === 1 ? colors.sensor : color;
    drawShape(attachments[index], isEnabled ? own : colors.disabled, layer);
  }
}
