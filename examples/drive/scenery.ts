// Draws the chunks that the world row lists.
import { outline, type Chunk, type Rows, type StaticBody } from 'clatter/rows';
import * as THREE from 'three';
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import type { Stage } from '../common/stage.js';
import { height, land } from './land.js';

const MATERIAL = new THREE.MeshLambertMaterial({ vertexColors: true, flatShading: true });
const [VALLEY, HILLTOP] = [new THREE.Color(0x5f9a52), new THREE.Color(0xc9c27a)];

function paint(geometry: THREE.BufferGeometry, colorOf: (triangle: number) => THREE.Color): THREE.BufferGeometry {
  const { position } = geometry.attributes;
  const colors = Array.from({ length: position.count }, (_, vertex) => colorOf(Math.floor(vertex / 3)).toArray());
  const color = new THREE.Float32BufferAttribute(colors.flat(), 3);
  return new THREE.BufferGeometry().setAttribute('position', position).setAttribute('color', color);
}

/** A plane's cells are split along the same diagonal as a height field's. */
function groundGeometry(w: Rows, [i, j]: Chunk): THREE.BufferGeometry {
  const { count, cell } = w.world.box3d.chunk!;
  const side = (count - 1) * cell;
  const plane = new THREE.PlaneGeometry(side, side, count - 1, count - 1).rotateX(-Math.PI / 2).toNonIndexed();
  const { position } = plane.translate((i + 0.5) * side, 0, (j + 0.5) * side).attributes;
  for (let vertex = 0; vertex < position.count; vertex++) {
    position.setY(vertex, height(position.getX(vertex), position.getZ(vertex)));
  }
  return paint(plane, (triangle) => {
    const share = 0.4 + position.getY(3 * triangle) / 18 + 0.12 * THREE.MathUtils.seededRandom(triangle);
    return VALLEY.clone().lerp(HILLTOP, THREE.MathUtils.clamp(share, 0, 1));
  });
}

function propGeometries(body: StaticBody | undefined): THREE.BufferGeometry[] {
  return (body?.shapes ?? []).map(({ baseMaterial }, shape) => {
    const [points] = outline([body!], 0, shape);
    const color = new THREE.Color(baseMaterial?.customColor);
    return paint(new ConvexGeometry(points.map((point) => new THREE.Vector3(...point))), () => color);
  });
}

export class Scenery {
  readonly meshes = new Map<string, THREE.Mesh>();
  private readonly stage: Stage;
  private readonly w: Rows;

  constructor(stage: Stage, w: Rows) {
    this.stage = stage;
    this.w = w;
  }

  update(): void {
    const { stage, w, meshes } = this;
    const wanted = new Map(w.all('box3d')[0].data.ground!.map((chunk) => [chunk.join(), chunk]));
    for (const [place, mesh] of meshes) {
      if (wanted.has(place)) continue;
      mesh.removeFromParent().geometry.dispose();
      meshes.delete(place);
    }
    for (const [place, chunk] of wanted) {
      if (meshes.has(place)) continue;
      const props = [land.trees, land.rocks].flatMap((mod) => propGeometries(mod.props(w, chunk)));
      const geometry = mergeGeometries([groundGeometry(w, chunk), ...props]);
      geometry.computeVertexNormals();
      meshes.set(place, stage.show(new THREE.Mesh(geometry, MATERIAL)));
    }
  }
}
