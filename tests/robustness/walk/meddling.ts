// What a program does besides calling methods: it builds and moves three.js objects, and edits live values in place.
import type { Buoyancy, RaycastVehicle } from 'clatter/game';
import {
  BoxGeometry,
  BufferGeometry,
  ConeGeometry,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  PlaneGeometry,
  SphereGeometry,
  type Object3D,
} from 'three';
import { COMPONENTS } from './scene-calls.js';
import { gettersOf } from './surface.js';
import { ABSURD, type Arguments, type Values } from './values.js';

const GEOMETRIES = {
  box: () => new BoxGeometry(),
  ball: () => new SphereGeometry(0.5, 5, 3),
  cone: () => new ConeGeometry(0.5, 1, 5),
  sheet: () => new PlaneGeometry(4, 4),
  empty: () => new BufferGeometry(),
};

/** The values of each class that may be edited in place. */
const LIVE = {
  World: ['gravity'],
  Body: ['position', 'quaternion', 'velocity', 'angularVelocity', 'locks'],
  Collider: ['offset', 'rotation', 'surfaceVelocity', 'oneWay'],
  SixDofJoint: ['frameA', 'frameB', 'linear', 'angular', 'linearDrives', 'angularDrives', 'orientationDrive'],
  DistanceJoint: ['anchorA', 'anchorB'],
  TargetJoint: ['target'],
  Deformable: ['wind'],
  Grab: ['target'],
};

/** Stands in for the API, so these are logged like any call. Their arguments are never spoiled. */
export const MEDDLING = {
  geometry: (name: string) => GEOMETRIES[name](),
  object(kind: string, geometry: BufferGeometry, position: number[], userData: object, parent?: Object3D) {
    const object =
      kind === 'group' ? new Group() : kind === 'mesh' ? new Mesh(geometry) : new InstancedMesh(geometry, undefined, 3);
    if (object instanceof InstancedMesh) object.setMatrixAt(1, new Matrix4().makeScale(2, 1, 1).setPosition(0, 2, 0));
    object.position.fromArray(position);
    parent?.add(object);
    return Object.assign(object, { name: position.join(), userData });
  },
  reparent(object: Object3D, parent?: Object3D) {
    for (let above = parent; above; above = above.parent) if (above === object) return;
    if (parent) parent.add(object);
    else object.removeFromParent();
  },
  transform: (object: Object3D, part: string, numbers: number[]) => void object[part].fromArray(numbers),
  dent: ({ attributes }: BufferGeometry, value: number) => void attributes.position?.setX(1, value),
  edit(owner: object, path: string[], value: unknown) {
    path.slice(0, -1).reduce((whole, key) => whole[key], owner)[path.at(-1)] = value;
  },
  current: ({ current }: Buoyancy, x: number) => void current.setX(x),
  wheel: ({ wheels }: RaycastVehicle, name: string, value: number) => void (wheels[0][name] = value),
  // A member that the program has hidden behind its own value is not the product's answer.
  read: (value: object) => gettersOf(value).flatMap((key) => (Object.hasOwn(value, key) ? [] : [value[key]])),
};

function pathInto(v: Values, value: unknown): string[] {
  if (typeof value !== 'object' || !value) return [];
  const key = v.pick(...Object.keys(value).filter((each) => !/^is[A-Z]|Callback$/.test(each))).replace('_', '');
  return [key, ...pathInto(v, value[key])];
}

/** `isWild` asks for absurd values. */
export const MEDDLING_CALLS: Record<string, Arguments> = {
  geometry: (v) => [v.pick('box', 'box', ...Object.keys(GEOMETRIES))],
  object: (v, isWild) => {
    const { collision, rigidbody, joint } = COMPONENTS;
    const components = {
      ...v.some({ collision: collision(v), rigidbody: rigidbody(v) }, 0.7),
      ...v.some({ joint: joint(v) }, 0.1),
    };
    const userData = v.chance(0.2) ? { physics: { mass: v.pick(0, 1) } } : components;
    const kind = v.pick('mesh', 'mesh', 'mesh', 'group', 'instances');
    return [
      kind,
      v.any('BufferGeometry'),
      v.triple(-2, 2),
      isWild ? v.spoil(userData) : userData,
      v.maybe(v.any('Object3D')),
    ];
  },
  reparent: (v) => [v.any('Object3D'), v.maybe(v.any('Object3D'))],
  transform: (v, isWild) => {
    const absurd = v.pick(...ABSURD);
    const numbers = v.flip() ? [1.5, 1.5, 1.5] : v.triple(-2, 2);
    return [
      v.any('Object3D'),
      v.pick('position', 'rotation', 'scale'),
      numbers.map((each) => (isWild && v.chance(0.7) ? absurd : each)),
    ];
  },
  dent: (v, isWild) => [v.any('BufferGeometry'), isWild ? v.pick(...ABSURD) : 0.5],
  edit: (v, isWild) => {
    const kind = v.pick('Body', 'SixDofJoint', ...Object.keys(LIVE));
    const [owner, key] = [v.any(kind), v.pick(...LIVE[kind])];
    const value = kind === 'Body' && key === 'locks' ? v.flip() : v.number(-1, 3);
    const path = pathInto(v, owner?.[key]);
    return [path.length > 0 && owner, [key, ...path], isWild ? v.spoil([value])[0] : value];
  },
  current: (v, isWild) => [v.any('Buoyancy'), isWild ? v.pick(...ABSURD) : 1],
  wheel: (v, isWild) => [
    v.any('RaycastVehicle'),
    v.pick('grip', 'driveTorque', 'brakeTorque', 'steeringOffset'),
    isWild ? v.spoil([1])[0] : 2,
  ],
  read: (v) => [v.any(v.pick('World', 'Body', 'Joint', 'Collider', 'Deformable', 'Object'))],
};
