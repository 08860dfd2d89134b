import type { Object3D } from 'three';
import type { Behavior, Body, Collider, MassProperties, World } from '../index.js';
import type { Part } from './part.js';
import { Transform } from './transform.js';
import { Watch } from './watch.js';

const _transform = new Transform();

/** What a body's solid colliders weigh together, if any has volume. */
export function weigh(colliders: readonly Collider[], density?: number): MassProperties | undefined {
  let total: MassProperties | undefined;
  for (const collider of colliders) {
    const part = collider.sensor ? undefined : collider.massProperties({ density });
    if (part) total = total?.combine(part) ?? part;
  }
  return total;
}

/** Keeps each shape of a compound where its object is. */
export class CompoundKeeper implements Behavior {
  private readonly root: Object3D;
  private readonly frame: Transform;
  private readonly children: readonly { part: Part; watch: Watch }[];
  /** The step that should come next. Any other means that the world was rewound, and the shapes with it. */
  private nextStep: number | undefined;

  /** `frame` is the space of the root's children, in the body's frame. */
  constructor(root: Object3D, frame: Transform, parts: readonly Part[]) {
    this.root = root;
    this.frame = frame;
    this.children = parts.map((part) => ({ part, watch: new Watch(part.object) }));
    for (const { watch } of this.children) watch.hasMovedIn(root);
  }

  fixedUpdate(body: Body, _timestep: number, { stepCount }: World): void {
    const isStale = stepCount !== (this.nextStep ?? stepCount);
    this.nextStep = stepCount + 1;
    let changed = false;
    for (let index = 0; index < this.children.length; index++) {
      const { part, watch } = this.children[index];
      if (watch.hasMovedIn(this.root) || isStale) changed = this.reseat(body, part, watch.isAttached) || changed;
    }
    if (!changed) return;
    const total = body.massProperties && weigh(body.colliders)?.withMass(body.massProperties.mass);
    if (total) body.setMassProperties(total);
    body.wakeUp();
  }

  /** Returns whether that changed anything. */
  private reseat(body: Body, { collider, object, seat }: Part, isAttached: boolean): boolean {
    const wasAttached = body.colliders.includes(collider);
    const moved = isAttached && seat.place(collider, _transform.copy(this.frame).descend(this.root, object));
    if (isAttached) body.addCollider(collider);
    else body.removeCollider(collider);
    return moved || isAttached !== wasAttached;
  }
}
