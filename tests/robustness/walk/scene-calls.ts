import type { Arguments, Values } from './values.js';

const object = (v: Values) => v.any('Object3D');
const reference = (v: Values) => v.pick(object(v), object(v)?.name);

export const COMPONENTS = {
  collision: (v: Values) => ({
    type: v.pick('box', 'sphere', 'capsule', 'cylinder', 'cone', 'mesh', 'compound', 'compound'),
    convexHull: v.chance(0.7),
    ...v.some({
      halfExtents: v.triple(0.1, 1),
      radius: v.number(0.1, 1),
      height: v.number(0.1, 2),
      axis: v.pick(0, 'z'),
    }),
    ...v.some({ linearOffset: v.vector(1), angularOffset: v.pick(v.rotation(), v.triple(-90, 90)) }),
    ...v.some({ renderAsset: v.pick(reference(v), v.any('BufferGeometry')), collisionGroups: 3, collidesWith: 1 }, 0.1),
  }),
  rigidbody: (v: Values) => ({
    type: v.type(),
    ...v.some({ mass: v.number(1, 50), density: 500, friction: 1, restitution: 0.5, rollingResistance: 0.1 }),
    ...v.some({ damping: 1, linearDamping: 1, angularDamping: 1, gravityScale: 0.5 }),
  }),
  joint: (v: Values) => ({
    type: v.pick('hinge', 'slider', 'ball', 'fixed'),
    ...v.some({ connectedTo: reference(v), anchor: v.vector(1), axis: v.vector(1), limits: [-1, 1] }),
    ...v.some({ motor: { frequency: 1 }, friction: 1, collideConnected: true, breakForce: 1e3, breakTorque: 1e3 }),
  }),
};

const one: Arguments = (v) => [object(v)];
const anyMesh: Arguments = (v) => [v.any('Mesh')];
const nudge: Arguments = (v, { world }) => [v.body(world)?.object ?? v.any('Mesh'), v.vector(), v.maybe(1)];

export const SCENE_CALLS: Record<string, Arguments> = {
  addComponent: (v) => {
    const kind = v.pick('collision', 'rigidbody', 'joint');
    return [object(v), kind, COMPONENTS[kind](v)];
  },
  'new ScenePhysics': () => [],
  'ScenePhysics.addScene': one,
  'ScenePhysics.addObject': one,
  'ScenePhysics.updateObject': one,
  'ScenePhysics.removeObject': one,
  'ScenePhysics.removeScene': one,
  'ScenePhysics.bodyOf': (v) => [object(v), v.maybe(1)],
  'ScenePhysics.jointOf': one,
  'ScenePhysics.onTrigger': (v) => [object(v), { enter: v.callback(), exit: v.callback() }],

  'ClatterPhysics.addScene': one,
  'ClatterPhysics.addMesh': (v) => [v.any('Mesh'), v.pick(0, 1, 9), ...v.list(4, () => v.number(0, 1))],
  'ClatterPhysics.removeMesh': anyMesh,
  'ClatterPhysics.setMeshPosition': nudge,
  'ClatterPhysics.setMeshVelocity': nudge,
  'ClatterPhysics.applyImpulse': nudge,
  'ClatterPhysics.addHeightfield': (v) => [v.any('Mesh'), 1, 2, v.list(6, () => v.number(-1, 1)), v.size()],
  'ClatterPhysics.dispose': () => [],
};
