// The road, its kerbs and the grass, as one mesh whose groups have their own grip.
import { Body, MeshCollider, type World } from 'clatter';
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { CHALK, RED, YELLOW } from '../common/palette.js';
import { line, stationAt, type Station } from './line.js';

export const HALF_WIDTH = 5;
const KERB = { width: 1.2, height: 0.04 };
const BANK_WIDTH = 7;
const FIELD = 2000;
/** Keeps the grass from showing through the road. */
const GRASS_DEPTH = 0.02;

const SURFACES = [
  { name: 'tarmac', color: 0x4a505a, friction: 0.5 },
  { name: 'grass', color: 0x6fa24f, friction: 0.14 },
  { name: 'kerb', color: RED, friction: 0.45 },
  { name: 'paint', color: CHALK, friction: 0.45 },
  { name: 'boards', color: YELLOW, friction: 0.5 },
] as const;
type Surface = (typeof SURFACES)[number]['name'];

export const surfaceOf = (materialIndex: number | undefined): Surface | undefined =>
  SURFACES[materialIndex ?? -1]?.name;

const beside = ({ position, across }: Station, distance: number) => position.clone().addScaledVector(across, distance);

function buildGeometry(): THREE.BufferGeometry {
  const corners = new Map<Surface, THREE.Vector3[]>(SURFACES.map(({ name }) => [name, []]));
  /** Adds the strip between two stations whose `edges` at each are given from right to left. */
  function strip(surface: Surface, index: number, edges: (station: Station, index: number) => THREE.Vector3[]): void {
    const [[a, b], [c, d]] = [index, index + 1].map((at) => edges(stationAt(at), at));
    corners.get(surface)!.push(a, c, b, b, c, d);
  }
  line.forEach(({ piece }, index) => {
    const isStripe = index % (piece === 'loop' ? 10 : 4) === 0;
    const raised = piece === 'loop' || piece === 'jump' ? (isStripe ? 'paint' : 'boards') : 'tarmac';
    strip(index === 1 ? 'paint' : raised, index, (at) => [beside(at, -HALF_WIDTH), beside(at, HALF_WIDTH)]);
    for (const side of [-1, 1]) {
      const verge = (surface: Surface, width: number, height: (index: number) => number) =>
        strip(surface, index, (at, number) => {
          const edges = [beside(at, side * HALF_WIDTH), beside(at, side * (HALF_WIDTH + width)).setY(height(number))];
          return side > 0 ? edges : edges.reverse();
        });
      if (piece === 'turn') verge(index % 2 ? 'kerb' : 'paint', KERB.width, (number) => (number % 2) * KERB.height);
      if (piece === 'jump') verge('grass', BANK_WIDTH, () => -GRASS_DEPTH);
    }
  });
  const field = (x: number, z: number) => new THREE.Vector3(x * FIELD, -GRASS_DEPTH, z * FIELD);
  corners.get('grass')!.push(field(-1, -1), field(-1, 1), field(1, -1), field(1, -1), field(-1, 1), field(1, 1));
  const geometry = mergeGeometries(
    [...corners.values()].map((points) => new THREE.BufferGeometry().setFromPoints(points)),
    true,
  );
  geometry.computeVertexNormals();
  return geometry;
}

/** Adds the ground to a world, and returns what draws it. */
export function addRoad(world: World): THREE.Mesh {
  const geometry = buildGeometry();
  const collider = new MeshCollider({ geometry, materials: SURFACES.map(({ friction }) => ({ friction })) });
  world.addBody(new Body({ type: 'static', colliders: [collider] }));
  // Grass is pushed back in depth, as two centimetres do not tell it from the road in the distance.
  const materials = SURFACES.map(
    ({ name, color }) =>
      new THREE.MeshStandardMaterial({
        color,
        side: THREE.DoubleSide,
        polygonOffset: name === 'grass',
        polygonOffsetFactor: 1,
        polygonOffsetUnits: 4,
      }),
  );
  return new THREE.Mesh(geometry, materials);
}
