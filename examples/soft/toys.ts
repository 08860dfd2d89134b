import { SoftBody } from 'clatter/soft';
import * as THREE from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';
import { BLUE, RED, YELLOW } from '../common/palette.js';
import type { Stage } from '../common/stage.js';
import { stripes } from './stripes.js';

const LIME = 0x6cc644;

/** A soft body has none by default, and one that was thrown would roll out of sight. */
const damping = 0.5;

/** A solid. A coarse cage is simulated, and carries the smooth mesh. */
export function addJelly(stage: Stage): SoftBody {
  const object = stage.mesh(new RoundedBoxGeometry(0.9, 0.9, 0.9, 6, 0.2), LIME, [-2.6, 1.5, 1.4]);
  object.material.roughness = 0.15;
  object.rotation.set(0.3, 0.3, 0.2);
  return stage.world.use(new SoftBody({ object, damping, internalDamping: 3 }));
}

/** A skin that holds air. Each of its vertices is simulated. */
export function addBall(stage: Stage): SoftBody {
  const object = stage.mesh(new THREE.SphereGeometry(0.4, 18, 12), 0xffffff, [2, 2, 2.4]);
  object.material.map = stripes([RED, 0xffffff, YELLOW, 0xffffff, BLUE, 0xffffff], 'down');
  object.rotation.set(0.6, 0, 0.4);
  return stage.world.use(new SoftBody({ object, damping, inflation: 1.2 }));
}
