// Skinned models, authored in centimetres under a scaled armature, as exporters leave them.
import {
  Bone,
  BufferAttribute,
  CylinderGeometry,
  Group,
  Quaternion,
  Skeleton,
  SkinnedMesh,
  type Vector3Tuple,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { vec } from '../api/support.js';

export type Limb = [name: string, parent: string, from: Vector3Tuple, to: Vector3Tuple, radius: number];

export const COLUMN: Limb[] = [
  ['lower', '', [0, 0, 0], [0, 90, 0], 15],
  ['upper', 'lower', [0, 90, 0], [0, 180, 0], 15],
];

const limbs = (side: string, x: number): Limb[] => [
  [`${side}Shoulder`, 'Chest', [3 * x, 143, 0], [17 * x, 143, 0], 2],
  [`${side}Arm`, `${side}Shoulder`, [17 * x, 143, 0], [46 * x, 143, 0], 5],
  [`${side}ForeArm`, `${side}Arm`, [46 * x, 143, 0], [72 * x, 143, 0], 4],
  [`${side}Hand`, `${side}ForeArm`, [72 * x, 143, 0], [81 * x, 143, 0], 3],
  ...[-2, 0, 2].map((z): Limb => [`${side}Finger${z}`, `${side}Hand`, [81 * x, 143, z], [89 * x, 143, z], 0.8]),
  [`${side}UpLeg`, 'Hips', [9 * x, 92, 0], [9 * x, 50, 0], 8],
  [`${side}Leg`, `${side}UpLeg`, [9 * x, 50, 0], [9 * x, 6, 0], 6],
  [`${side}Foot`, `${side}Leg`, [9 * x, 5, 0], [9 * x, 5, 22], 4.5],
];

/** In a T pose, with a root bone on the floor that moves no skin. */
export const FIGURE: Limb[] = [
  ['Root', '', [0, 0, 0], [0, 10, 0], 0],
  ['Hips', 'Root', [0, 92, 0], [0, 108, 0], 14],
  ['Spine', 'Hips', [0, 108, 0], [0, 124, 0], 13],
  ['Chest', 'Spine', [0, 124, 0], [0, 148, 0], 15],
  ['Neck', 'Chest', [0, 148, 0], [0, 156, 0], 4],
  ['Head', 'Neck', [0, 156, 0], [0, 180, 0], 10],
  ...limbs('Left', 1),
  ...limbs('Right', -1),
];

/** `axesOf` gives each bone's orientation. By default, its y lies along it. */
export function rig(description: Limb[], axesOf?: () => Quaternion) {
  const armature = new Group();
  const bones: Bone[] = [];
  const skins = description.flatMap(([name, parent, from, to, radius], index) => {
    const bone = (bones[index] = Object.assign(new Bone(), { name }));
    const along = vec(...to).sub(vec(...from));
    const length = along.length();
    const turned = new Quaternion().setFromUnitVectors(vec(0, 1), along.normalize());
    bone.position.fromArray(from);
    bone.quaternion.copy(axesOf?.() ?? turned);
    (armature.getObjectByName(parent) ?? armature).attach(bone);
    if (radius === 0) return [];
    const skin = new CylinderGeometry(radius, radius, length, 12, 3)
      .translate(0, length / 2, 0)
      .applyQuaternion(turned)
      .translate(...from);
    const slots = Array.from({ length: 4 * skin.attributes.position.count }, (_, slot) => Number(slot % 4 === 0));
    skin.setAttribute(
      'skinIndex',
      new BufferAttribute(
        Uint16Array.from(slots, (first) => first * index),
        4,
      ),
    );
    return skin.setAttribute('skinWeight', new BufferAttribute(Float32Array.from(slots), 4));
  });
  const mesh = new SkinnedMesh(mergeGeometries(skins));
  armature.add(mesh).scale.setScalar(0.01);
  armature.updateMatrixWorld();
  mesh.bind(new Skeleton(bones));

  function vertices() {
    (armature.parent ?? armature).updateMatrixWorld();
    const { count } = mesh.geometry.attributes.position;
    return Array.from({ length: count }, (_, index) =>
      mesh.getVertexPosition(index, vec()).applyMatrix4(mesh.matrixWorld),
    );
  }
  return { armature, mesh, vertices };
}
