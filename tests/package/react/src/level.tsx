import { useFrame } from '@react-three/fiber';
import type { Body } from 'clatter';
import type { CharacterController } from 'clatter/game';
import { Character, CuboidCollider, DistanceJoint, RigidBody, useWorld } from 'clatter/react';
import { useEffect, useRef } from 'react';

/** What the tests read and push. */
const game = ((globalThis as { game?: { frames: number } }).game ??= { frames: 0 });

export function Level() {
  const [world, crate, player] = [useWorld(), useRef<Body>(null), useRef<CharacterController>(null)];
  useEffect(() => void Object.assign(game, { world, crate: crate.current, player: player.current }));
  useFrame(() => game.frames++);
  return (
    <>
      <CuboidCollider args={[50, 0.5, 50]} position={[0, -0.5, 0]} />
      <RigidBody ref={crate} position={[0, 1, 0]} mass={1}>
        <mesh>
          <boxGeometry />
          <meshBasicMaterial color="red" />
        </mesh>
      </RigidBody>
      <DistanceJoint bodyA={crate} anchorB={[0, 0, 0]} length={10} slack />
      <Character ref={player} position={[5, 0, 0]} />
    </>
  );
}
