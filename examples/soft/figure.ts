// A skinned figure, made here in place of one from a glTF file. Its origin is at its feet, and it faces along z.
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { CHALK, SLATE, TEAL } from '../common/palette.js';

interface Part {
  name: string;
  parent?: string;
  /** The joint, from its parent's. */
  at: THREE.Vector3Tuple;
  /** How far its capsule reaches above the joint, or below if negative. */
  reach: number;
  radius: number;
  color: number;
}

const PARTS: Part[] = [
  { name: 'spine', at: [0, 1, 0], reach: 0.32, radius: 0.18, color: TEAL },
  { name: 'head', parent: 'spine', at: [0, 0.62, 0], reach: 0.03, radius: 0.13, color: CHALK },
  ...[-1, 1].flatMap((side): Part[] => [
    { name: `arm${side}`, parent: 'spine', at: [0.23 * side, 0.36, 0], reach: -0.48, radius: 0.055, color: TEAL },
    { name: `thigh${side}`, parent: 'spine', at: [0.09 * side, -0.1, 0], reach: -0.42, radius: 0.08, color: SLATE },
    { name: `shin${side}`, parent: `thigh${side}`, at: [0, -0.42, 0], reach: -0.41, radius: 0.07, color: SLATE },
  ]),
];

/** The metres covered in two paces. */
const STRIDE = 1.5;

/** A capsule that follows one bone. */
function flesh({ reach, radius, color }: Part, joint: THREE.Vector3, bone: number): THREE.BufferGeometry {
  const geometry = new THREE.CapsuleGeometry(radius, Math.abs(reach), 6, 16);
  const fill = (...values: number[]) => Array.from({ length: geometry.attributes.position.count }, () => values).flat();
  return geometry
    .translate(joint.x, joint.y + reach / 2, joint.z)
    .setAttribute('color', new THREE.Float32BufferAttribute(fill(...new THREE.Color(color)), 3))
    .setAttribute('skinIndex', new THREE.Uint16BufferAttribute(fill(bone, 0, 0, 0), 4))
    .setAttribute('skinWeight', new THREE.Float32BufferAttribute(fill(1, 0, 0, 0), 4));
}

export class Figure extends THREE.SkinnedMesh {
  private phase = 0;
  private swing = 0;

  constructor() {
    super(undefined, new THREE.MeshStandardMaterial({ vertexColors: true, roughness: 0.6 }));
    this.name = 'figure';
    const bones = PARTS.map(({ name, parent = this.name, at }) => {
      const bone = Object.assign(new THREE.Bone(), { name });
      bone.position.fromArray(at);
      this.getObjectByName(parent)!.add(bone);
      return bone;
    });
    const joints = bones.map((bone) => bone.getWorldPosition(new THREE.Vector3()));
    this.geometry = mergeGeometries(PARTS.map((part, index) => flesh(part, joints[index], index)));
    this.bind(new THREE.Skeleton(bones));
  }

  /** Swings its limbs for `dt` seconds of walking at a speed. */
  stride(speed: number, dt: number): void {
    this.phase += (2 * Math.PI * speed * dt) / STRIDE;
    this.swing = THREE.MathUtils.damp(this.swing, Math.min(0.35 * speed, 0.6), 10, dt);
    const bend = (name: string, share: number) => (this.getObjectByName(name)!.rotation.x = share * this.swing);
    // The hips sink as the legs part, which keeps the feet on the ground.
    this.getObjectByName('spine')!.position.y = 1 - 0.83 * (1 - Math.cos(this.swing * Math.sin(this.phase)));
    for (const side of [-1, 1]) {
      const [back, lift] = [side * Math.sin(this.phase), -side * Math.cos(this.phase)];
      bend(`arm${side}`, -back);
      bend(`thigh${side}`, back);
      bend(`shin${side}`, 1.5 * Math.max(lift, 0));
    }
  }
}
