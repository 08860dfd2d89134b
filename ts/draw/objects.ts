import { Quaternion, Vector3, type Object3D } from 'three';
import type { Body } from '../body/body.js';
import { Frame, pivotShift, type Pivoted } from '../geometry/frame.js';
import { BodyRow, DrawnRecord, type RawWorld } from '../wasm/generated/clatter.js';
import { heap } from '../wasm/runtime.js';
import type { Member } from '../world/member.js';
import { Roster } from '../world/roster.js';

interface Binding {
  readonly member: Member;
  readonly object: Object3D;
  family: Family | undefined;
  /** The address of its pose, in the pass that `duePass` names. */
  pose: number;
  duePass: number;
  settledPass: number;
}

/** The bound objects under one parent. */
interface Family {
  readonly parent: Object3D | null;
  readonly frame: Frame;
  readonly children: Set<Binding>;
  /** The children that are not static: they stay with their bodies, even asleep, when the parent moves. */
  readonly anchored: Set<Binding>;
  checkedPass: number;
  movedPass: number;
}

const _position = /* @__PURE__ */ new Vector3();
const _quaternion = /* @__PURE__ */ new Quaternion();
const _scale = /* @__PURE__ */ new Vector3();

/** Moves bound objects to their bodies. A pass visits the bodies that moved, and each watched parent once. */
export class ObjectDrawer {
  private readonly raw: RawWorld;
  private readonly bySlot: (Binding | undefined)[] = [];
  private readonly byObject = new Map<Object3D, Binding>();
  private readonly families = new Map<Object3D | null, Family>();
  private readonly watched = new Roster<Family>();
  private pass = 0;

  constructor(raw: RawWorld) {
    this.raw = raw;
  }

  bodyOf(object: Object3D): Body | undefined {
    return this.byObject.get(object)?.member.state.body;
  }

  bind(member: Member): void {
    const { object } = member.state;
    if (!object) return;
    const binding = { member, object, family: undefined, pose: 0, duePass: -1, settledPass: -1 };
    while (this.bySlot.length < member.slot) this.bySlot.push(undefined);
    this.bySlot[member.slot] = binding;
    this.byObject.set(object, binding);
    this.join(binding);
    this.raw.bindObject(member.handle);
  }

  unbind({ slot }: Member): void {
    const binding = this.bySlot[slot];
    if (!binding) return;
    this.leave(binding);
    this.byObject.delete(binding.object);
    this.bySlot[slot] = undefined;
  }

  /** Takes note of a body's new type. */
  review({ slot }: Member): void {
    const binding = this.bySlot[slot];
    if (binding) this.join(binding);
  }

  draw(): void {
    if (this.byObject.size === 0) return;
    const pass = ++this.pass;
    const length = this.raw.drawObjects() * DrawnRecord.Length;
    const start = this.raw.drawnAddress();
    for (let at = start; at < start + length; at += DrawnRecord.Length) {
      const binding = this.drawnAt(at);
      binding.pose = at;
      binding.duePass = pass;
    }
    for (let at = start; at < start + length; at += DrawnRecord.Length) this.settle(this.drawnAt(at));
    const { items } = this.watched;
    for (let index = 0; index < items.length; index++) {
      if (this.hasMoved(items[index])) for (const binding of items[index].anchored) this.settle(binding);
    }
  }

  private drawnAt(address: number): Binding {
    return this.bySlot[heap()[address + DrawnRecord.Body]] as Binding;
  }

  /** Draws an object, once a pass, if its body or its parent has moved. */
  private settle(binding: Binding): void {
    if (binding.settledPass === this.pass) return;
    binding.settledPass = this.pass;
    const adopted = binding.family?.parent !== binding.object.parent;
    const family = adopted || !binding.family ? this.join(binding) : binding.family;
    const displaced = (this.hasMoved(family) || adopted) && family.anchored.has(binding);
    if (!binding.member.state.isDrawn) return;
    if (binding.duePass === this.pass) {
      readPose(binding.pose);
    } else if (displaced) {
      binding.member.state.row.getVector(BodyRow.Position, _position);
      binding.member.state.row.getRotation(_quaternion);
    } else return;
    if (family.frame.toLocal(_position, _quaternion)) place(binding.object);
  }

  /** Whether a parent has moved since it was last looked at. Bound ancestors are drawn first, as they move it. */
  private hasMoved(family: Family): boolean {
    if (family.checkedPass !== this.pass) {
      family.checkedPass = this.pass;
      for (let ancestor = family.parent; ancestor; ancestor = ancestor.parent) {
        const binding = this.byObject.get(ancestor);
        if (binding) this.settle(binding);
      }
      if (family.frame.follow(family.parent)) family.movedPass = this.pass;
    }
    return family.movedPass === this.pass;
  }

  private join(binding: Binding): Family {
    this.leave(binding);
    const { parent } = binding.object;
    let family = this.families.get(parent);
    if (!family) {
      family = { parent, frame: new Frame(), children: new Set(), anchored: new Set(), checkedPass: -1, movedPass: -1 };
      family.frame.follow(parent);
      this.families.set(parent, family);
    }
    family.children.add(binding);
    if (binding.member.state.type !== 'static') {
      family.anchored.add(binding);
      this.watched.add(family);
    }
    return (binding.family = family);
  }

  private leave(binding: Binding): void {
    const { family } = binding;
    if (!family) return;
    family.children.delete(binding);
    family.anchored.delete(binding);
    if (family.anchored.size === 0) this.watched.delete(family);
    if (family.children.size === 0) this.families.delete(family.parent);
  }
}

/** Reads the scratch pose. three's `fromArray` meets every kind of array, which makes it slow here. */
function readPose(address: number): void {
  const view = heap();
  const position = address + DrawnRecord.Position;
  const turn = address + DrawnRecord.Quaternion;
  _position.set(view[position], view[position + 1], view[position + 2]);
  _quaternion.set(view[turn], view[turn + 1], view[turn + 2], view[turn + 3]);
}

/** Gives an object the scratch pose. */
function place(object: Pivoted): void {
  object.position.copy(_position);
  object.quaternion.copy(_quaternion);
  if (object.pivot) object.position.sub(pivotShift(object, _quaternion));
  if (object.matrixAutoUpdate) return;
  // three.js will not rebuild this matrix, and it may hold a scale that `object.scale` does not.
  _scale.setFromMatrixScale(object.matrix);
  if (object.matrix.determinant() < 0) _scale.x = -_scale.x;
  // The quaternion has 32 bits, and its length would pass into the scale anew at every frame.
  object.matrix.compose(_position, _quaternion.normalize(), _scale);
  object.matrixWorldNeedsUpdate = true;
}
