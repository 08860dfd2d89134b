import { Rope } from 'clatter/soft';
import * as THREE from 'three';
import { SLATE } from '../common/palette.js';
import { addBlock } from '../common/props.js';
import type { Stage } from '../common/stage.js';

const WOOD = 0xa9774b;
const HEMP = 0xd9b97c;

/** A rope that runs from a stake, over a beam, and down to a load. */
export function addHoist(stage: Stage): Rope {
  const [x, y, z] = [2.9, 3, -1];
  for (const side of [-1, 1]) addBlock(stage, { size: [0.16, 3.3, 0.16], at: [x, 1.65, z + side], color: WOOD });
  const beam = stage.mesh(new THREE.CylinderGeometry(0.14, 0.14, 2), WOOD, [x, y, z]);
  beam.rotation.x = Math.PI / 2;
  stage.world.addBody(beam, { type: 'static', collider: 'cylinder' });
  addBlock(stage, { size: [0.2, 0.2, 0.2], at: [x + 2, 0.1, z], color: WOOD });

  const load = addBlock(stage, { size: [0.6, 0.6, 0.6], at: [x - 0.17, 1, z], color: SLATE, mass: 200, name: 'load' });
  stage.label(`${load.mass} kg`, [0, -0.55, 0], load.object);
  const overBeam = [0.2, 0.4, 0.6, 0.8, 1].map((share) =>
    new THREE.Vector3(Math.cos(share * Math.PI), Math.sin(share * Math.PI), 0).multiplyScalar(0.17).add(beam.position),
  );
  return stage.world.use(
    new Rope({
      from: { x: x + 2, y: 0.23, z },
      via: overBeam,
      to: { body: load, anchor: { x: 0, y: 0.3, z: 0 } },
      radius: 0.03,
      object: stage.mesh(new THREE.BufferGeometry(), HEMP),
    }),
  );
}
