// The kinds of prop, at their real sizes and weights.
import { BoxCollider, type ObjectBodyOptions } from 'clatter';
import * as THREE from 'three';
import { TeapotGeometry } from 'three/addons/geometries/TeapotGeometry.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { BLUE, CHALK, RED, SLATE, TEAL, YELLOW } from '../common/palette.js';

export interface Kind {
  name: string;
  count: number;
  color: number;
  geometry: THREE.BufferGeometry;
  body: ObjectBodyOptions;
  /** Only round things have any. Grass and loose earth give about 0.05 to 0.1. */
  rollingResistance?: number;
}

type Part = [size: THREE.Vector3Tuple, at: THREE.Vector3Tuple];

function box(mass: number, ...size: THREE.Vector3Tuple): Pick<Kind, 'geometry' | 'body'> {
  return { geometry: new THREE.BoxGeometry(...size), body: { mass, collider: 'box' } };
}

function hull(mass: number, geometry: THREE.BufferGeometry): Pick<Kind, 'geometry' | 'body'> {
  return { geometry: geometry.center(), body: { mass, collider: 'convex' } };
}

/** Furniture is hollow, so each of its parts is a collider. */
function furniture(mass: number, parts: Part[]): Pick<Kind, 'geometry' | 'body'> {
  const geometry = mergeGeometries(parts.map(([size, at]) => new THREE.BoxGeometry(...size).translate(...at)));
  const colliders = parts.map(
    ([size, at]) => new BoxCollider({ size: new THREE.Vector3(...size), offset: new THREE.Vector3(...at) }),
  );
  return { geometry, body: { mass, colliders } };
}

/** A top whose middle is the origin, on four legs. */
function onLegs([width, thickness, depth]: THREE.Vector3Tuple, length: number, girth: number): Part[] {
  const legs = [-1, 1].flatMap((x) =>
    [-1, 1].map((z): Part => [
      [girth, length, girth],
      [x * (width / 2 - girth), -(length + thickness) / 2, z * (depth / 2 - girth)],
    ]),
  );
  return [
    [
      [width, thickness, depth],
      [0, 0, 0],
    ],
    ...legs,
  ];
}

export function listKinds(suzanne: THREE.BufferGeometry): Kind[] {
  const chairBack: Part = [
    [0.44, 0.45, 0.03],
    [0, 0.245, -0.2],
  ];
  return [
    { name: 'plank', count: 50, color: 0xe0a458, ...box(9, 2.4, 0.04, 0.2) },
    { name: 'door', count: 20, color: TEAL, ...box(25, 0.9, 2, 0.045) },
    { name: 'slab', count: 25, color: SLATE, ...box(75, 0.9, 0.06, 0.6) },
    { name: 'crate', count: 40, color: YELLOW, ...box(20, 0.7, 0.6, 0.6) },
    {
      name: 'barrel',
      count: 35,
      color: BLUE,
      geometry: new THREE.CylinderGeometry(0.29, 0.29, 0.88, 24),
      body: { mass: 20, collider: 'cylinder' },
      rollingResistance: 0.08,
    },
    {
      name: 'cone',
      count: 30,
      color: RED,
      geometry: new THREE.ConeGeometry(0.22, 0.75, 24),
      body: { mass: 4, collider: 'cone' },
      rollingResistance: 0.08,
    },
    { name: 'table', count: 20, color: 0xa8552f, ...furniture(25, onLegs([1.4, 0.05, 0.8], 0.7, 0.07)) },
    { name: 'chair', count: 30, color: RED, ...furniture(5, [...onLegs([0.45, 0.04, 0.45], 0.43, 0.04), chairBack]) },
    { name: 'bust', count: 25, color: 0xc98b2b, ...hull(40, suzanne.clone().scale(0.5, 0.5, 0.5)) },
    { name: 'teapot', count: 25, color: CHALK, ...hull(6, new TeapotGeometry(0.22, 4)) },
  ];
}
