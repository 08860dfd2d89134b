import { Bone, Group, Matrix4, Quaternion, Vector3, type Object3D } from 'three';
import type { Body } from '../../index.js';
import { spaceOf, worldMatrixOf } from '../../internal.js';
import { rotationOf } from '../pose.js';
import type { Plan } from './plan.js';

/** A copy of a ragdoll's bones that physics leaves alone, for an animation to pose. */
export class Target {
  /** Stands for the space that the plan's root is in. */
  readonly root = new Group();
  /** For each part, as of the last `read`. */
  readonly turns: readonly Quaternion[];
  /** Of the first part, as of the last `read`. */
  readonly position = new Vector3();
  private readonly original: Object3D;
  /** Where the original's parent was last seen. */
  private readonly space = new Matrix4();
  /** By their originals. */
  private readonly copies = new Map<Object3D, Object3D>();
  private readonly bones: readonly Object3D[];
  /** From each body's frame to the one that its bone's matrix gives, which differ under a mirror. */
  private readonly offsets: readonly Quaternion[];

  constructor({ root, parts }: Plan, bodies: readonly Body[]) {
    const { copies } = this;
    const copy = (original: Object3D, parent: Object3D) => {
      const bone = new Bone();
      bone.name = original.name;
      if (original.matrixAutoUpdate) {
        bone.position.copy(original.position);
        bone.quaternion.copy(original.quaternion);
        bone.scale.copy(original.scale);
      } else bone.applyMatrix4(original.matrix);
      parent.add(bone);
      copies.set(original, bone);
      for (const child of original.children) copy(child, bone);
    };
    this.original = root;
    this.catchUp();
    copy(root, this.root);
    this.bones = parts.map(({ bone }) => copies.get(bone)!);
    this.turns = bodies.map(({ quaternion }) => quaternion.clone());
    this.offsets = parts.map(({ bone }, index) =>
      rotationOf(worldMatrixOf(bone), new Quaternion()).conjugate().multiply(this.turns[index]),
    );
  }

  /** Moves to where the model is, if that has been moved. */
  catchUp(): void {
    const { parent } = this.original;
    const space = spaceOf(parent);
    if (!parent || space.equals(this.space)) return;
    this.space.copy(space).decompose(this.root.position, this.root.quaternion, this.root.scale);
  }

  /** Takes the pose that the original is in. */
  imitate(): void {
    this.catchUp();
    for (const [original, copy] of this.copies) {
      if (!original.matrixAutoUpdate) continue;
      copy.position.copy(original.position);
      copy.quaternion.copy(original.quaternion);
      copy.scale.copy(original.scale);
    }
  }

  /** Finds where the bodies would be in the copy's present pose. */
  read(): void {
    const { bones, turns, offsets } = this;
    this.root.updateWorldMatrix(true, true);
    for (let index = 0; index < bones.length; index++) {
      rotationOf(bones[index].matrixWorld, turns[index]).multiply(offsets[index]);
    }
    this.position.setFromMatrixPosition(bones[0].matrixWorld);
  }
}
