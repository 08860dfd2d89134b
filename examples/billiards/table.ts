// A nine-foot pool table. Its length runs along x.
import { ConvexCollider, MeshCollider, type ColliderOptions } from 'clatter';
import * as THREE from 'three';
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js';
import { CHALK } from '../common/palette.js';
import type { Stage } from '../common/stage.js';

/** The height of the cloth. */
export const BED = 0.76;
/** Between the cushions' noses. */
export const LENGTH = 2.54;
const WIDTH = 1.27;

const CUSHION_WIDTH = 0.05;
/** A nose meets a ball above its middle, which keeps it on the table. */
const NOSE_HEIGHT = 0.036;
const RAIL_HEIGHT = 0.042;
/** From a nose to the table's edge. */
const RAIL_WIDTH = 0.15;
const POCKET_RADIUS = 0.064;
const POCKET_DEPTH = 0.19;

/**
 * How far a pocket's centre lies behind the noses, how far short of its corner or side's middle a nose ends, and how
 * much further the cushion's back runs. The mouths are 11.5 and 13 cm wide.
 */
const CORNER = { setback: 0.028, nose: 0.081, jaw: 0.064 };
const SIDE = { setback: 0.066, nose: 0.065, jaw: 0.012 };

/** A rigid nose drives a ball down harder than rubber does, so cloth that bounced would throw it off the table. */
const CLOTH = { friction: 0.2, restitution: 0 };
const RUBBER = { friction: 0.2, restitution: 0.85 };
const LEATHER = { friction: 0.6, restitution: 0.1 };

const GREEN = 0x12805c;
const DARK_GREEN = 0x0e6e4e;
export const WALNUT = 0x6b3d22;
const BLACK = 0x17130f;

/** The pockets in turn round the table, in plan. Each cuts an arc out of the rail. */
const POCKETS = [
  [1, 1],
  [0, 1],
  [-1, 1],
  [-1, -1],
  [0, -1],
  [1, -1],
].map(([x, y]) => {
  const kind = x === 0 ? SIDE : CORNER;
  const mouth = new THREE.Vector2((x * LENGTH) / 2, (y * WIDTH) / 2);
  const centre = new THREE.Vector2(x, y).multiplyScalar(kind.setback).add(mouth);
  const halfArc = Math.acos((CUSHION_WIDTH - kind.setback) / POCKET_RADIUS) + (Math.abs(x) * Math.PI) / 4;
  return { ...kind, mouth, centre, from: Math.atan2(y, x) - halfArc, arc: 2 * halfArc };
});

/** The table's edge in plan, less some margin, with holes in it. */
function outline(margin: number, holes: THREE.Path[]): THREE.Shape {
  const shape = new THREE.Shape();
  for (const { mouth } of POCKETS.filter(({ mouth }) => mouth.x !== 0)) {
    const from = Math.atan2(Math.sign(mouth.y), Math.sign(mouth.x)) - Math.PI / 4;
    const [x, y] = mouth.toArray().map((value) => value + Math.sign(value) * CUSHION_WIDTH);
    shape.absarc(x, y, RAIL_WIDTH - CUSHION_WIDTH - margin, from, from + Math.PI / 2);
  }
  shape.holes.push(...holes);
  return shape;
}

/** Turns what was drawn in plan to face up. */
const laidFlat = (geometry: THREE.BufferGeometry) => geometry.rotateX(-Math.PI / 2);
const slab = (shape: THREE.Shape, depth: number) =>
  laidFlat(new THREE.ExtrudeGeometry(shape, { depth, bevelEnabled: false }));
const placeOf = ({ x, y }: THREE.Vector2, height: number): THREE.Vector3Tuple => [x, height, -y];

function collideAsDrawn(stage: Stage, mesh: THREE.Mesh, material: ColliderOptions): void {
  stage.world.addBody(mesh, { type: 'static', collider: new MeshCollider({ geometry: mesh.geometry, ...material }) });
}

function addBed(stage: Stage): void {
  const holes = POCKETS.map(({ centre }) => new THREE.Path().absarc(centre.x, centre.y, POCKET_RADIUS, 0, 2 * Math.PI));
  const cloth = stage.mesh(laidFlat(new THREE.ShapeGeometry(outline(0.015, holes))), GREEN, [0, BED, 0]);
  cloth.material.roughness = 1;
  collideAsDrawn(stage, cloth, CLOTH);

  const underside = BED - POCKET_DEPTH - 0.01;
  stage.mesh(slab(outline(0.015, holes), POCKET_DEPTH), WALNUT, [0, underside, 0]);
  const leg = new THREE.CylinderGeometry(0.11, 0.07, underside, 4).rotateY(Math.PI / 4).toNonIndexed();
  leg.computeVertexNormals();
  for (const x of [-1.08, 1.08]) for (const z of [-0.52, 0.52]) stage.mesh(leg, WALNUT, [x, underside / 2, z]);
}

function addRails(stage: Stage): void {
  const opening = new THREE.Path();
  for (const { centre, from, arc } of POCKETS) opening.absarc(centre.x, centre.y, POCKET_RADIUS, from, from + arc);
  const rails = stage.mesh(slab(outline(0, [opening]), RAIL_HEIGHT + 0.02), WALNUT, [0, BED - 0.02, 0]);
  rails.material.roughness = 0.35;
  // A ball on the cloth can only meet the rails where they line the pockets.
  collideAsDrawn(stage, rails, LEATHER);
}

function addPockets(stage: Stage): void {
  const inner = POCKET_RADIUS - 0.001;
  const lathe = (profile: THREE.Vector2Tuple[], from?: number, arc?: number) =>
    new THREE.LatheGeometry(
      profile.map((point) => new THREE.Vector2(...point)),
      24,
      from,
      arc,
    ).rotateY(Math.PI / 2);
  const cup = lathe([
    [inner, 0],
    [inner, -POCKET_DEPTH],
    [0, -POCKET_DEPTH],
  ]);
  const [outer, top] = [inner + 0.018, RAIL_HEIGHT + 0.002];
  for (const { centre, from, arc } of POCKETS) {
    collideAsDrawn(stage, stage.mesh(cup, BLACK, placeOf(centre, BED)), LEATHER);
    const liner = lathe(
      [
        [outer, RAIL_HEIGHT],
        [outer, top],
        [inner, top],
        [inner, 0],
      ],
      from,
      arc,
    );
    stage.mesh(liner, BLACK, placeOf(centre, BED));
  }
}

/** A cushion runs from each pocket to the next, with three sights on the rail behind it. */
function addCushions(stage: Stage): void {
  const sight = laidFlat(new THREE.CircleGeometry(0.009, 4));
  POCKETS.forEach((first, index) => {
    const second = POCKETS[(index + 1) % POCKETS.length];
    const along = second.mouth.clone().sub(first.mouth).normalize();
    const outward = new THREE.Vector2(along.y, -along.x);
    const section = [
      [0, NOSE_HEIGHT],
      [0.02, 0],
      [CUSHION_WIDTH, 0],
      [CUSHION_WIDTH, RAIL_HEIGHT],
    ];
    const points = [first, second].flatMap(({ mouth, nose, jaw }, end) =>
      section.map(([depth, height]) => {
        const run = (end ? -1 : 1) * (nose - (jaw * depth) / CUSHION_WIDTH);
        const plan = mouth.clone().addScaledVector(along, run).addScaledVector(outward, depth);
        return new THREE.Vector3(...placeOf(plan, height));
      }),
    );
    const cushion = stage.mesh(new ConvexGeometry(points), DARK_GREEN, [0, BED, 0]);
    cushion.material.roughness = 1;
    stage.world.addBody(cushion, { type: 'static', collider: new ConvexCollider({ points, ...RUBBER }) });

    for (const share of [0.25, 0.5, 0.75]) {
      const plan = first.mouth.clone().lerp(second.mouth, share).addScaledVector(outward, 0.095);
      stage.mesh(sight, CHALK, placeOf(plan, BED + RAIL_HEIGHT + 0.001));
    }
  });
}

export function addTable(stage: Stage): void {
  addBed(stage);
  addRails(stage);
  addPockets(stage);
  addCushions(stage);
}
