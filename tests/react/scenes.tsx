// Small scenes that several files share.
import { InstancedRigidBodies, RigidBody, Vehicle, Wheel } from 'clatter/react';
import { createRef } from 'react';
import { Boundary, Cube, mount } from './support.js';

export const ref = () => createRef();
const HUBS = [1.3, -1.3].flatMap((z) => [0.8, -0.8].map((x) => [x, -0.35, z]));
export const Car = ({ mass = 1200, firstKey = 'a', ...props }) => (
  <RigidBody position={[0, 0.7, 0]} mass={mass}>
    <Cube scale={[1.8, 0.6, 4]} />
    <Vehicle {...props}>
      {HUBS.map((hub, index) => (
        <Wheel key={index || firstKey} radius={0.3 + index / 100} position={hub} />
      ))}
    </Vehicle>
  </RigidBody>
);
export const Boxes = () => (
  <instancedMesh args={[undefined, undefined, 4]}>
    <boxGeometry />
  </instancedMesh>
);
export const Instances = (props) => (
  <InstancedRigidBodies {...props}>
    <Boxes />
  </InstancedRigidBodies>
);
export const Box = (props) => (
  <RigidBody {...props}>
    <Cube />
  </RigidBody>
);
export async function errorOf(children) {
  const errors: Error[] = [];
  await (await mount(<Boundary errors={errors}>{children}</Boundary>)).frames(2);
  return errors[0];
}
