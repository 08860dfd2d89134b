import { SphereCollider, type Body } from 'clatter';
import * as THREE from 'three';
import type { Stage } from '../common/stage.js';
import { BED, LENGTH } from './table.js';

export const RADIUS = 0.028575;
const MASS = 0.17;

const IVORY = '#f7f3e6';
/** Of balls 1 to 8. Balls 9 to 15 repeat them as stripes. */
const COLOURS = ['#f5b60d', '#1546b8', '#d6231c', '#55258c', '#f26a12', '#0b6b38', '#7d1a1f', '#111111'];
/** The rack's rows from its apex, with the 8 in the middle. */
const RACK = [[1], [10, 2], [3, 8, 11], [12, 7, 14, 4], [5, 13, 15, 6, 9]];

const HEAD_SPOT = new THREE.Vector3(-LENGTH / 4, BED + RADIUS, 0);
const FOOT_SPOT = new THREE.Vector3(LENGTH / 4, BED + RADIUS, 0);
const NUMBER_UP = new THREE.Quaternion().setFromEuler(new THREE.Euler(-1, 0, 0));

// A pair of colliders takes the larger restitution, but a ball is livelier on another ball than on cloth or leather.
// So it has one collider for other balls, and one for everything else.
const [SCENERY, BALL, UNDERSIDE] = [1, 2, 4];
const ON_BALLS = { collisionGroups: BALL, collidesWith: BALL, friction: 0.05, restitution: 0.95 };
const ON_SCENERY = { collisionGroups: UNDERSIDE, collidesWith: SCENERY, friction: 0.2, rollingResistance: 0.015 };

/** The cue ball is number 0. */
function paint(number: number): THREE.Texture {
  const pen = new OffscreenCanvas(256, 128).getContext('2d')!;
  pen.fillStyle = IVORY;
  pen.fillRect(0, 0, 256, 128);
  if (number > 0) {
    const band = number > 8 ? 54 : 128;
    pen.fillStyle = COLOURS[(number - 1) % 8];
    pen.fillRect(0, 64 - band / 2, 256, band);
    Object.assign(pen, { font: 'bold 24px sans-serif', textAlign: 'center', textBaseline: 'middle' });
    for (const x of [64, 192]) {
      pen.fillStyle = IVORY;
      pen.beginPath();
      pen.arc(x, 64, 19, 0, 2 * Math.PI);
      pen.fill();
      pen.fillStyle = 'black';
      pen.fillText(`${number}`, x, 65);
    }
  }
  const texture = new THREE.CanvasTexture(pen.canvas);
  texture.colorSpace = THREE.SRGBColorSpace;
  return texture;
}

function place(ball: Body, position: THREE.Vector3): void {
  ball.setPose(position, NUMBER_UP);
  ball.velocity.set(0, 0, 0);
  ball.angularVelocity.set(0, 0, 0);
}

const isInPlay = (ball: Body) => ball.position.y > BED;

/** Returns the balls by number. */
export function addBalls(stage: Stage, envMap: THREE.Texture): Body[] {
  const geometry = new THREE.SphereGeometry(RADIUS, 32, 20);
  const collider = [ON_BALLS, ON_SCENERY].map((options) => new SphereCollider({ radius: RADIUS, ...options }));
  const balls = Array.from({ length: 16 }, (_, number) => {
    const finish = { map: paint(number), roughness: 0.12, envMap, envMapIntensity: 0.2 };
    const mesh = stage.show(new THREE.Mesh(geometry, new THREE.MeshStandardMaterial(finish)));
    mesh.name = number === 0 ? 'cue ball' : 'object ball';
    return stage.world.addBody(mesh, { mass: MASS, collider });
  });
  balls[0].addBehavior({ fixedUpdate: () => returnCueBall(balls) });
  rack(balls);
  return balls;
}

export function rack(balls: Body[]): void {
  place(balls[0], HEAD_SPOT);
  RACK.forEach((numbers, row) =>
    numbers.forEach((number, n) => {
      const offset = new THREE.Vector3(Math.sqrt(3) * row, 0, 2 * n - row).multiplyScalar(RADIUS);
      place(balls[number], offset.add(FOOT_SPOT));
    }),
  );
}

/** A cue ball that has left the table comes back once the rest are still, to the head spot or the first free place past it. */
function returnCueBall([cueBall, ...others]: Body[]): void {
  if (isInPlay(cueBall) || others.some((ball) => isInPlay(ball) && !ball.isSleeping)) return;
  // It is first seen to drop.
  if (cueBall.position.y > BED - 2 * RADIUS && !cueBall.isSleeping) return;
  const spot = HEAD_SPOT.clone();
  while (others.some(({ position }) => position.distanceTo(spot) < 2 * RADIUS)) spot.x += RADIUS;
  place(cueBall, spot);
}
