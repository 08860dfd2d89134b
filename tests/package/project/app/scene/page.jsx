// A server component, which `next build` renders.
import { Physics, RigidBody } from 'clatter/react';
import { Canvas } from './canvas.jsx';

export default function Page() {
  return (
    <Canvas>
      <Physics>
        <RigidBody />
      </Physics>
    </Canvas>
  );
}
