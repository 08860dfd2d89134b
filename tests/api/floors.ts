import { BoxCollider, ConvexCollider, HeightfieldCollider, MeshCollider, PlaneCollider } from 'clatter';
import { BoxGeometry, PlaneGeometry } from 'three';
import { addStatic, vec } from './support.js';

export const flatTerrain = (thickness = 1) =>
  new HeightfieldCollider({ heights: Array.from({ length: 21 }, () => Array(21).fill(0)), cellSize: 1, thickness });

function addTiles(world, tile) {
  for (let x = -9; x < 10; x += 2) for (let z = -9; z < 10; z += 2) addStatic(world, tile, vec(x, -1, z));
}

/** Ways to lay level ground at y = 0, at least 20 m across. */
export const FLOORS = {
  'a plane': (world) => addStatic(world, new PlaneCollider()),
  'a 10 km box': (world) => addStatic(world, new BoxCollider({ size: vec(1e4, 2, 1e4) }), vec(3000, -1, 0)),
  'box tiles': (world) => addTiles(world, new BoxCollider({ size: vec(2, 2, 2) })),
  'hull tiles': (world) => addTiles(world, ConvexCollider.fromGeometry(new BoxGeometry(2, 2, 2))),
  'a mesh': (world) =>
    addStatic(world, new MeshCollider({ geometry: new PlaneGeometry(20, 20, 20, 20).rotateX(-Math.PI / 2) })),
  'a heightfield': (world) => addStatic(world, flatTerrain()),
};
