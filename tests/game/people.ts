// Seeded skinned humanoids, with the names, hierarchies, axes and units that exporters give them.
import type { Bone, Vector3 } from 'three';
import { Group, PropertyBinding, Quaternion, type Object3D } from 'three';
import { anyTurn, random } from '../api/props.js';
import { turn, vec } from '../api/support.js';
import { rig, type Limb } from './rigs.js';

interface Style {
  /** Of the clavicle, upper arm, forearm, hand, thigh, shin and foot. `#` is L or R, `%` l or r, `@` Left or Right. */
  names: string;
  /** Whether twist bones are links of the chain, leaves on it, or siblings of the bone that they share skin with. */
  twist?: 'chain' | 'leaf' | 'sibling';
  /** Whether the feet, or all four limbs, hang from the root. */
  loose?: 'feet' | 'limbs';
}

export const STYLES: Record<string, Style> = {
  Mixamo: { names: 'Shoulder Arm ForeArm Hand UpLeg Leg Foot'.replace(/\w+/g, 'mixamorig:@$&') },
  Blender: { names: 'shoulder.# upper_arm.# forearm.# hand.# thigh.# shin.# foot.#' },
  Rigify: {
    names: 'shoulder upper_arm forearm hand thigh shin foot'.replace(/\w+/g, 'DEF-$&.#'),
    twist: 'chain',
    loose: 'limbs',
  },
  Unreal: { names: 'clavicle_% upperarm_% lowerarm_% hand_% thigh_% calf_% foot_%', twist: 'leaf' },
  VRM: { names: 'Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot'.replace(/\w+/g, 'J_Bip_#_$&') },
  Unity: { names: '@Shoulder @UpperArm @LowerArm @Hand @UpperLeg @LowerLeg @Foot' },
  Biped: { names: 'Clavicle UpperArm Forearm Hand Thigh Calf Foot'.replace(/\w+/g, 'Bip01~#~$&'), twist: 'sibling' },
  Quaternius: { names: 'Shoulder.# UpperArm.# LowerArm.# Palm.# UpperLeg.# LowerLeg.# Foot.#', loose: 'feet' },
  KayKit: { names: '- upperarm.% lowerarm.% wrist.% upperleg.% lowerleg.% foot.%' },
  Khronos: { names: '- arm_joint_#__4_ arm_joint_#__3_ arm_joint_#__2_ leg_joint_#_1 leg_joint_#_2 leg_joint_#_3' },
  nameless: { names: 'a%a a%b a%c a%d b%a b%b b%c' },
  'nameless, with twist bones': { names: 'a%a a%b a%c a%d b%a b%b b%c', twist: 'chain' },
};

/** A knee or an elbow, as the generator knows it. */
interface Hinge {
  /** The upper bone, the lower one, and the way along each and to the side in its own frame. */
  upper: Object3D;
  lower: Object3D;
  along: Vector3;
  toward: Vector3;
  onward: Vector3;
}

/** How far a joint is folded the right way, and how far it is out of its plane, in radians and in world geometry. */
export function bendOf({ upper, lower, along, toward, onward }: Hinge) {
  lower.updateWorldMatrix(true, false);
  const [a, b] = [along, toward].map((each) => each.clone().transformDirection(upper.matrixWorld));
  const c = onward.clone().transformDirection(lower.matrixWorld);
  return { fold: Math.atan2(c.dot(b), c.dot(a)), sideways: Math.abs(Math.asin(c.dot(a.cross(b)))) };
}

/** Turns a joint about an axis of its bone's frame. */
export function fold({ lower, upper, along, toward }: Hinge, angle: number) {
  lower.updateWorldMatrix(true, false);
  const toLower = lower.matrixWorld.clone().invert().multiply(upper.matrixWorld);
  const [a, b] = [along, toward].map((each) => each.clone().transformDirection(toLower));
  lower.rotateOnAxis(a.cross(b).normalize(), angle);
}

/** `knee` is how far the knees are bent in the bind pose, which is negative for a bird's. */
export function person(style: Style, seed: number, knee?: number) {
  const next = random(seed);
  next();
  const between = (low: number, high: number) => low + (high - low) * next();
  const isSanitised = next() < 0.5;
  const droop = next() < 0.5 ? 0 : between(0.5, 1);
  const [elbow, usualKnee] = next() < 0.5 ? [0, 0] : [between(0, 0.7), between(0, 0.15)];
  const [thigh, shin, arm, forearm] = [42, 42, 29, 26].map((length) => length * between(0.85, 1.15));
  const [splay, girth, hip] = [between(0, 0.12), between(0.8, 1.15), thigh + shin + 8];
  const limbs: Limb[] = [];
  const add = (name: string, parent: string, from: Vector3, to: Vector3, radius: number) =>
    limbs.push([name, parent, from.toArray(), to.toArray(), radius * girth]);
  const trunk = ['Root', 'Hips', 'Spine', 'Chest', 'Neck', 'Head'];
  const heights = [-hip, 0, 16, 32, 56, 64, 88].map((height) => vec(0, hip + height));
  trunk.forEach((name, at) => add(name, trunk[at - 1] ?? '', heights[at], heights[at + 1], [0, 14, 13, 14, 4, 10][at]));

  /** Returns the bone that the next one hangs from. */
  function segment(name: string, parent: string, from: Vector3, to: Vector3, radius: number) {
    const middle = from.clone().lerp(to, 0.5);
    if (!style.twist) add(name, parent, from, to, radius);
    else if (style.twist === 'sibling') {
      add(name, parent, from, middle, radius);
      add(`Twist${limbs.length}`, parent, middle, to, radius);
    } else {
      add(name, parent, from, middle, radius);
      add(`${name}.001`, name, middle, to, radius);
    }
    return style.twist === 'chain' ? `${name}.001` : name;
  }

  const joints = [1, -1].flatMap((x) => {
    const [letter, word] = x > 0 ? ['L', 'Left'] : ['R', 'Right'];
    const names = style.names
      .split(' ')
      .map((name) => name.replace('#', letter).replace('%', letter.toLowerCase()).replace('@', word))
      .map((name) => name.replaceAll('~', ' '))
      .map((name) => (isSanitised ? PropertyBinding.sanitizeNodeName(name) : name));
    const limb = (at: number, parent: string, top: Vector3, along: Vector3, toward: Vector3, sizes: number[]) => {
      const [upper, lower, bend, radius] = sizes;
      const onward = along.clone().multiplyScalar(Math.cos(bend)).addScaledVector(toward, Math.sin(bend));
      const middle = top.clone().addScaledVector(along, upper);
      const tip = middle.clone().addScaledVector(onward, lower);
      const above = segment(names[at], style.loose === 'limbs' ? 'Root' : parent, top, middle, radius);
      const last = segment(names[at + 1], above, middle, tip, 0.78 * radius);
      return { upper: names[at], lower: names[at + 1], along, toward, onward, tip, last };
    };
    const shoulder = vec(19 * x, hip + 51);
    if (names[0] !== '-') add(names[0], 'Chest', vec(3 * x, hip + 51), shoulder, 2);
    const out = vec(x * Math.cos(droop), -Math.sin(droop));
    const a = limb(1, names[0] === '-' ? 'Chest' : names[0], shoulder, out, vec(0, 0, 1), [arm, forearm, elbow, 4.8]);
    const knuckle = a.tip.clone().addScaledVector(a.onward, 9);
    add(names[3], a.last, a.tip, knuckle, 3);
    for (const finger of [0, 1]) {
      const base = knuckle.clone().add(vec(0, 0, 3 * finger - 1.5));
      add(`digit${limbs.length}`, names[3], base, base.clone().addScaledVector(a.onward, 8), 0.8);
    }
    const bend = knee ?? usualKnee;
    const lean = turn(vec(0, 0, 1), x * splay).multiply(turn(vec(1), -bend / 2));
    const [down, back] = [vec(0, -1), vec(0, 0, -1)].map((each) => each.applyQuaternion(lean));
    const b = limb(4, 'Hips', vec(10 * x, hip), down, back, [thigh, shin, bend, 7.5]);
    add(names[6], style.loose === 'feet' ? 'Root' : b.last, b.tip, b.tip.clone().add(vec(0, -4, 19)), 4);
    return [a, b];
  });

  // The file's axes are any, and so are each bone's. A node above the armature stands it up again, facing +z.
  const axes = [new Quaternion(), turn(vec(1), Math.PI / 2), turn(vec(0, 1), Math.PI), anyTurn(next)][seed % 4];
  const toFile = (point: number[]) => vec(...point).applyQuaternion(axes);
  const { armature, vertices } = rig(
    limbs.map(([name, parent, from, to, radius]) => [
      name,
      parent,
      toFile(from).toArray(),
      toFile(to).toArray(),
      radius,
    ]),
    () => anyTurn(next),
  );
  armature.quaternion.copy(axes).conjugate();
  const model = new Group().add(armature);
  model.updateMatrixWorld();
  const hinges = joints.map(({ along, toward, onward, ...names }): Hinge => {
    const [upper, lower] = [names.upper, names.lower].map((name) => model.getObjectByName(name) as Bone);
    const into = (bone: Bone, way: Vector3) => way.clone().transformDirection(bone.matrixWorld.clone().invert());
    return { upper, lower, along: into(upper, along), toward: into(upper, toward), onward: into(lower, onward) };
  });
  model.scale.setScalar(between(0.7, 1.3));
  if (next() < 0.3) model.scale.x *= -1;
  return { model, hinges, vertices, next };
}
