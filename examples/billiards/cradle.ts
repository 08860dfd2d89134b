// A Newton's cradle of the size that lecture halls have: five steel balls of 6 cm, each on two strings.
import { DistanceJoint, SphereCollider, type Body } from 'clatter';
import * as THREE from 'three';
import { CHALK } from '../common/palette.js';
import { addBlock } from '../common/props.js';
import type { Stage } from '../common/stage.js';
import { WALNUT } from './table.js';

const COUNT = 5;
const RADIUS = 0.03;
const STEEL = { friction: 0.15, restitution: 0.997 };
const STEEL_DENSITY = 7850;

/** From the bars down to the balls' centres. */
const DROP = 0.34;
/** Half the distance between the bars. */
const SPREAD = 0.12;
const PLINTH = 0.8;
/** How far a ball is lifted, in radians. */
const LIFT = 0.7;

/** Midway between the bars. */
const TOP = new THREE.Vector3(0.75, PLINTH + 0.44, -1.4);
export const CRADLE_CENTRE = TOP.clone().setY(TOP.y - 0.25);

/** Where a ball's strings are tied, in its own frame. */
const EYELET = new THREE.Vector3(0, RADIUS + 0.004, 0);

/** The point between the bars about which a ball swings. */
const pivotOf = (index: number) => new THREE.Vector3(RADIUS * (2 * index + 1 - COUNT), 0, 0).add(TOP);

function addFrame(stage: Stage, chrome: THREE.Material): void {
  addBlock(stage, { size: [0.5, PLINTH, 0.3], at: [TOP.x, PLINTH / 2, TOP.z], color: CHALK });
  addBlock(stage, { size: [0.58, 0.03, 0.36], at: [TOP.x, PLINTH + 0.015, TOP.z], color: WALNUT });
  const [half, bend, foot] = [0.24, 0.05, PLINTH - TOP.y];
  const arch = new THREE.Path().moveTo(half, foot).lineTo(half, -bend);
  arch.absarc(half - bend, -bend, bend, 0, Math.PI / 2).absarc(bend - half, -bend, bend, Math.PI / 2, Math.PI);
  const points = arch
    .lineTo(-half, foot)
    .getSpacedPoints(100)
    .map(({ x, y }) => new THREE.Vector3(x, y));
  const tube = new THREE.TubeGeometry(new THREE.CatmullRomCurve3(points), 100, 0.007);
  for (const z of [-SPREAD, SPREAD]) stage.show(new THREE.Mesh(tube, chrome)).position.set(0, 0, z).add(TOP);
}

function addString(stage: Stage, ball: Body, hook: THREE.Vector3): void {
  stage.world.addJoint(new DistanceJoint({ bodyA: ball, anchorA: EYELET, anchorB: hook, slack: true }));
  const geometry = new THREE.CylinderGeometry(0.0009, 0.0009, 1, 6).rotateX(Math.PI / 2).translate(0, 0, 0.5);
  const string = stage.mesh(geometry, 0x39424e, hook.toArray());
  const end = new THREE.Vector3();
  stage.onFrame(() => {
    string.lookAt(ball.object!.localToWorld(end.copy(EYELET)));
    string.scale.z = end.distanceTo(hook);
  });
}

/** Stills the balls, with the first few drawn aside. */
export function lift(balls: Body[], count: number): void {
  balls.forEach((ball, index) => {
    const turn = new THREE.Quaternion().setFromEuler(new THREE.Euler(0, 0, index < count ? -LIFT : 0));
    ball.setPose(new THREE.Vector3(0, -DROP, 0).applyQuaternion(turn).add(pivotOf(index)), turn);
    ball.velocity.set(0, 0, 0);
    ball.angularVelocity.set(0, 0, 0);
  });
}

/** Returns the balls, from left to right. */
export function addCradle(stage: Stage, envMap: THREE.Texture): Body[] {
  const chrome = new THREE.MeshStandardMaterial({ color: 0x9aa1ab, metalness: 1, roughness: 0.12, envMap });
  addFrame(stage, chrome);
  const geometry = new THREE.SphereGeometry(RADIUS, 40, 24);
  const collider = new SphereCollider({ radius: RADIUS, ...STEEL });
  return Array.from({ length: COUNT }, (_, index) => {
    const mesh = stage.show(new THREE.Mesh(geometry, chrome));
    mesh.name = 'steel ball';
    mesh.position.set(0, -DROP, 0).add(pivotOf(index));
    const ball = stage.world.addBody(mesh, { density: STEEL_DENSITY, collider });
    mesh.add(new THREE.Mesh(new THREE.CylinderGeometry(0.003, 0.005, 0.008), chrome).translateY(RADIUS + 0.002));
    for (const z of [-SPREAD, SPREAD]) addString(stage, ball, new THREE.Vector3(0, 0, z).add(pivotOf(index)));
    return ball;
  });
}
