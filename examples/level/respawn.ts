import type { Body, World } from 'clatter';
import * as THREE from 'three';

/** What sinks below this height has left the level. */
const LOWEST = -2.6;
/** Things come back from this far above their place, in metres, and so land on whatever is there now. */
const DROP_HEIGHT = 2;

export function hasFallen(body: Body): boolean {
  return body.position.y < LOWEST;
}

export function above({ x, y, z }: THREE.Vector3Like): THREE.Vector3 {
  return new THREE.Vector3(x, y + DROP_HEIGHT, z);
}

/** Makes each of some props come back, whenever it falls, to where it is now. */
export function respawnProps(world: World, props: Body[], onFall: (body: Body) => void): void {
  const homes = props.map((body) => ({ body, position: above(body.position), quaternion: body.quaternion.clone() }));
  world.use({
    name: 'respawn',
    afterStep() {
      for (const { body, position, quaternion } of homes) {
        if (!hasFallen(body)) continue;
        onFall(body);
        body.setPose(position, quaternion);
        body.velocity.set(0, 0, 0);
        body.angularVelocity.set(0, 0, 0);
      }
    },
  });
}
