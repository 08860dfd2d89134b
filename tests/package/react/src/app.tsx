import { Canvas } from '@react-three/fiber';
import { Physics } from 'clatter/react';
import { useState } from 'react';
import { Level } from './level';

export function App() {
  const [route, setRoute] = useState(0);
  Object.assign(globalThis, { setRoute });
  return (
    <Canvas frameloop="demand" camera={{ position: [0, 0.5, 4] }} gl={{ preserveDrawingBuffer: true }}>
      <Physics key={route}>
        <Level />
      </Physics>
    </Canvas>
  );
}
