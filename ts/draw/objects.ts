import { Quaternion, Vector3, type Object3D } from 'three';
import type { Body } from '../body/body.js';
import { rotationOf } from '../body/pose.js';
import type { BodyState } from '../body/state.js';
import { Roster } from '../engine/roster.js';
import { Frame } from '../geometry/frame.js';
import { readVector } from '../live/vectors.js';
import { BodyKind, BodyRecord, DrawnRecord, type RawWorld } from '../wasm/generated/clatter.js';
import { heap } from '../wasm/runtime.js';
import { drawRiders } from './riders.js';

interface Binding {
  readonly state: BodyState;
  family: Family | undefined;
  /** The address of the pose that it is due to take in this pass, or 0. */
  pose: number;
  settledPass: number;
}

/** The bound objects under one parent. */
interface Family {
  readonly parent: Object3D | null;
  readonly frame: Frame;
  childCount: number;
  /** The children that are not static: they stay with their bodies, even asleep, when the parent moves. */
  readonly anchored: Set<Binding>;
  checkedPass: number;
  movedPass: number;
}

const _position = /* @__PURE__ */ new Vector3();
const _quaternion = /* @__PURE__ */ new Quaternion();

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
    return this.byObject.get(object)?.state.body;
  }

  bind(state: BodyState): void {
    const { object, slot } = state;
    if (!object) return;
    const binding = { state, family: undefined, pose: 0, settledPass: -1 };
    while (this.bySlot.length < slot) this.bySlot.push(undefined);
    this.bySlot[slot] = binding;
    this.byObject.set(object, binding);
    this.join(binding);
    this.raw.bindObject(slot);
  }

  unbind({ slot }: BodyState): void {
    const binding = this.bySlot[slot];
    if (!binding) return;
    this.leave(binding);
    this.byObject.delete(objectOf(binding));
    this.bySlot[slot] = undefined;
  }

  /** Takes note of a body's new type. */
  review({ slot }: BodyState): void {
    const binding = this.bySlot[slot];
    if (binding && binding.family?.anchored.has(binding) !== isAnchored(binding)) this.join(binding);
  }

  draw(): void {
    if (this.byObject.size === 0) return;
    this.pass++;
    const length = this.raw.drawObjects() * DrawnRecord.Length;
    const start = this.raw.drawnAddress();
    for (let at = start; at < start + length; at += DrawnRecord.Length) this.drawnAt(at).pose = at;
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
    const { state, pose } = binding;
    binding.pose = 0;
    const adopted = binding.family?.parent !== objectOf(binding).parent;
    const family = adopted || !binding.family ? this.join(binding) : binding.family;
    const displaced = (this.hasMoved(family) || adopted) && family.anchored.has(binding);
    if (!state.isDrawn) return;
    if (pose !== 0) {
      readPose(pose);
    } else if (displaced) {
      readVector(state, BodyRecord.Position, _position);
      rotationOf(state, _quaternion);
    } else return;
    drawRiders(state.body, _position, _quaternion);
    family.frame.place(objectOf(binding), _position, _quaternion);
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
    const { parent } = objectOf(binding);
    let family = this.families.get(parent);
    if (!family) {
      family = { parent, frame: new Frame(), childCount: 0, anchored: new Set(), checkedPass: -1, movedPass: -1 };
      family.frame.follow(parent);
      this.families.set(parent, family);
    }
    family.childCount++;
    if (isAnchored(binding)) {
      family.anchored.add(binding);
      this.watched.add(family);
    }
    return (binding.family = family);
  }

  private leave(binding: Binding): void {
    const { family } = binding;
    if (!family) return;
    family.anchored.delete(binding);
    if (family.anchored.size === 0) this.watched.delete(family);
    if (--family.childCount === 0) this.families.delete(family.parent);
  }
}

function objectOf({ state }: Binding): Object3D {
  return state.follower as Object3D;
}

function isAnchored({ state }: Binding): boolean {
  return state.kind !== BodyKind.Static;
}

/** Reads the scratch pose. three's `fromArray` meets every kind of array, which makes it slow here. */
function readPose(address: number): void {
  const view = heap();
  // `set` would box each number wherever the host does not inline it.
  _position.fromArray(view, address + DrawnRecord.Position);
  _quaternion.fromArray(view, address + DrawnRecord.Quaternion);
}
