import { Cloth } from 'clatter/soft';
import * as THREE from 'three';
import { BLUE, CHALK, RED, SLATE, YELLOW } from '../common/palette.js';
import { addBlock } from '../common/props.js';
import type { Stage } from '../common/stage.js';
import { stripes } from './stripes.js';

function showSheet(stage: Stage, geometry: THREE.BufferGeometry, map: THREE.Texture, at: THREE.Vector3Tuple) {
  const sheet = stage.mesh(geometry, 0xffffff, at);
  sheet.material.setValues({ map, side: THREE.DoubleSide, roughness: 0.9 });
  return sheet;
}

/** Moves each vertex of a geometry. A cloth takes the shape that it is given as its shape at rest. */
function reshape(geometry: THREE.BufferGeometry, move: (vertex: THREE.Vector3) => void): THREE.BufferGeometry {
  const [{ position }, vertex] = [geometry.attributes, new THREE.Vector3()];
  for (let index = 0; index < position.count; index++) {
    move(vertex.fromBufferAttribute(position, index));
    position.setXYZ(index, vertex.x, vertex.y, vertex.z);
  }
  geometry.computeVertexNormals();
  return geometry;
}

export function addFlag(stage: Stage): Cloth {
  const [x, z] = [-3.8, -1.6];
  const pole = stage.mesh(new THREE.CylinderGeometry(0.04, 0.04, 3), CHALK, [x, 1.5, z]);
  stage.world.addBody(pole, { type: 'static', collider: 'cylinder' });
  stage.mesh(new THREE.SphereGeometry(0.08), YELLOW, [x, 3.05, z]);
  const geometry = new THREE.PlaneGeometry(1.8, 1.1, 22, 14);
  const object = showSheet(stage, geometry, stripes([BLUE, 0xffffff, BLUE], 'across'), [x + 0.95, 2.4, z]);
  return stage.world.use(new Cloth({ object, pinned: (point) => point.x < x + 0.06, wind: { x: 7, y: 0, z: -2 } }));
}

/** The figure is its `wearer`, or else a hand that swung out of the walker's capsule would poke through. */
export function addCurtain(stage: Stage, figure: THREE.SkinnedMesh): Cloth {
  for (const x of [-1, 1]) addBlock(stage, { size: [0.3, 2.5, 0.3], at: [x, 1.25, 0], color: CHALK });
  addBlock(stage, { size: [2.6, 0.25, 0.45], at: [0, 2.625, 0], color: SLATE });
  // The pleats give it slack to part round the figure.
  const geometry = reshape(new THREE.PlaneGeometry(1.6, 2.1, 30, 26), (vertex) => {
    vertex.z = 0.05 * Math.sin((10 * Math.PI * vertex.x) / 1.6);
  });
  const object = showSheet(stage, geometry, stripes([YELLOW, CHALK, YELLOW, CHALK, YELLOW], 'down'), [0, 1.43, 0]);
  return stage.world.use(new Cloth({ object, pinned: ({ y }) => y > 2.47, wearer: figure }));
}

/** The collar follows the nearest of the figure's skin, and the rest keeps out of capsules fitted to its bones. */
export function addCape(stage: Stage, figure: THREE.SkinnedMesh): Cloth {
  const geometry = new THREE.CylinderGeometry(0.2, 0.45, 1.1, 16, 16, true, 0.6 * Math.PI, 0.8 * Math.PI);
  const object = showSheet(stage, geometry, stripes([RED], 'down'), [0, 0.93, 0]);
  object.position.add(figure.position);
  // Without a wind there is no air, and it is the air that makes a cape trail.
  const wind = { x: 0.2, y: 0, z: 0 };
  return stage.world.use(new Cloth({ object, pinned: ({ y }) => y > 1.47, pinnedTo: figure, wind }));
}
