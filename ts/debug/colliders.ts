// Lists a world's colliders for drawing. It reads the records behind them, as thousands of live vectors would be slow.
import { Matrix4, Quaternion, Vector3, type Color } from 'three';
import { BodyRecord, BodyRow, ColliderRecord, ShapeKind } from '../wasm/generated/clatter.js';
import type { Attachment } from '../world/collider-table.js';
import type { Member } from '../world/member.js';
import type { PhysicsHelperColors } from './colors.js';
import { BOX, CONE, CYLINDER, DOME, PLANE, sketchOf, SPHERE, TUBE, type Sketch } from './figures.js';
import type { Layer } from './layer.js';

const _origin = /* @__PURE__ */ new Vector3();
const _orientation = /* @__PURE__ */ new Quaternion();
const _position = /* @__PURE__ */ new Vector3();
const _rotation = /* @__PURE__ */ new Quaternion();
const _scale = /* @__PURE__ */ new Vector3();
const _end = /* @__PURE__ */ new Vector3();
const _matrix = /* @__PURE__ */ new Matrix4();

/** By the shape that a world stores, so that equal hulls share one. */
const sketches = /* @__PURE__ */ new WeakMap<object, Sketch>();

function cookedSketch({ collider, stored }: Attachment): Sketch {
  const key = stored ?? collider;
  let sketch = sketches.get(key);
  if (!sketch) sketches.set(key, (sketch = sketchOf(collider)));
  return sketch;
}

function drawCapsule(radius: number, halfLength: number, color: Color, layer: Layer): void {
  if (halfLength > 0)
    layer.draw(TUBE, _matrix.compose(_position, _rotation, _scale.set(radius, halfLength, radius)), color);
  for (let sign = -1; sign <= 1; sign += 2) {
    _end
      .set(0, sign * halfLength, 0)
      .applyQuaternion(_rotation)
      .add(_position);
    // Two signs make a half turn. One would be a mirror, and turn the dome inside out.
    layer.draw(DOME, _matrix.compose(_end, _rotation, _scale.set(sign * radius, sign * radius, radius)), color);
  }
}

/** Draws a collider at the scratch pose. */
function drawShape(attachment: Attachment, color: Color, layer: Layer): void {
  const { kind, size } = attachment.state.shape;
  let sketch: Sketch;
  switch (kind) {
    case ShapeKind.Capsule:
      return drawCapsule(size[0], size[1], color, layer);
    case ShapeKind.Box:
      sketch = BOX;
      _scale.set(size[0], size[1], size[2]);
      break;
    case ShapeKind.Sphere:
      sketch = SPHERE;
      _scale.setScalar(size[0]);
      break;
    case ShapeKind.Cylinder:
    case ShapeKind.Cone:
      sketch = kind === ShapeKind.Cone ? CONE : CYLINDER;
      _scale.set(size[0], size[1], size[0]);
      break;
    default:
      sketch = kind === ShapeKind.Plane ? PLANE : cookedSketch(attachment);
      _scale.setScalar(1);
  }
  layer.draw(sketch, _matrix.compose(_position, _rotation, _scale), color);
}

export function drawColliders(member: Member, colors: PhysicsHelperColors, layer: Layer): void {
  const { state, attachments } = member;
  const isEnabled = state.read(BodyRecord.Enabled) === 1;
  let color = state.type === 'static' ? colors.static : colors.kinematic;
  if (state.type === 'dynamic') color = member.isAwake() ? colors.awake : colors.sleeping;
  state.row.getVector(BodyRow.Position, _origin);
  state.row.getRotation(_orientation);
  for (let index = 0; index < attachments.length; index++) {
    const { values } = attachments[index].state;
    const offset: number = ColliderRecord.Offset;
    const turn: number = ColliderRecord.Rotation;
    _position
      .set(values[offset], values[offset + 1], values[offset + 2])
      .applyQuaternion(_orientation)
      .add(_origin);
    _rotation
      .set(values[turn], values[turn + 1], values[turn + 2], values[turn + 3])
      .normalize()
      .premultiply(_orientation);
    const own = values[ColliderRecord.Sensor] === 1 ? colors.sensor : color;
    drawShape(attachments[index], isEnabled ? own : colors.disabled, layer);
  }
}
