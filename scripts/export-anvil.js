// Writes the glTF model of the pour example: `node scripts/export-anvil.js`.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as THREE from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import { root } from './lib/system.js';

/** As much of the browser's FileReader as GLTFExporter uses. */
class BlobReader {
  /** @type {ArrayBuffer | undefined} */
  result;
  onloadend = () => {};

  /** @param {Blob} blob */
  async readAsArrayBuffer(blob) {
    this.result = await blob.arrayBuffer();
    this.onloadend();
  }
}
Object.assign(globalThis, { FileReader: BlobReader });

const outline = new THREE.Shape()
  .moveTo(-95, 5)
  .lineTo(95, 5)
  .lineTo(95, 25)
  .bezierCurveTo(20, 40, 20, 100, 135, 130)
  .lineTo(135, 155)
  .lineTo(-80, 155)
  .lineTo(-80, 100)
  .bezierCurveTo(-25, 90, -25, 40, -95, 25);
const bevel = { bevelSize: 5, bevelThickness: 5, bevelSegments: 1 };
const iron = new THREE.MeshStandardMaterial({ name: 'iron', color: 0x66717f, metalness: 0.2, roughness: 0.4 });

const block = new THREE.Mesh(new THREE.ExtrudeGeometry(outline, { depth: 90, curveSegments: 8, ...bevel }), iron);
block.name = 'block';
block.position.z = -45;

const horn = new THREE.Mesh(new THREE.ConeGeometry(30, 105, 16), iron);
horn.name = 'horn';
horn.position.set(-137, 127, 0);
horn.rotation.z = Math.PI / 2;
horn.scale.z = 1.4;

// Modelled in centimetres under a scaled root, as exported models often are.
const anvil = new THREE.Group().add(block, horn);
anvil.name = 'anvil';
anvil.scale.setScalar(0.01);

const glb = /** @type {ArrayBuffer} */ (await new GLTFExporter().parseAsync(anvil, { binary: true }));
writeFileSync(join(root, 'examples/pour/anvil.glb'), new Uint8Array(glb));
