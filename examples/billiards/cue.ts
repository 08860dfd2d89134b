import { SphereCollider, type Body } from 'clatter';
import * as THREE from 'three';
import { glaze } from '../common/props.js';
import type { Stage } from '../common/stage.js';
import { RADIUS } from './balls.js';

/** The speed of a hard break, in m/s. */
export const TOP_SPEED = 10;
/** The pull that gives it, in metres. */
const FULL_PULL = 0.6;
/** How near to the cue ball a press takes the cue, in radians of view, so that a finger can. */
const REACH = 0.04;

/** The parts of the stick from its tip: each one's length, its radius at the far end, and its colour. */
const PARTS = [
  [0.006, 0.0065, 0x3d82d6],
  [0.02, 0.0066, 0xffffff],
  [0.72, 0.0105, 0xe6c590],
  [0.02, 0.0107, 0xc9ced6],
  [0.7, 0.015, 0x2b1810],
];

/** Sends a ball off with a level blow through its centre. */
export function strike(ball: Body, velocity: THREE.Vector3): void {
  ball.applyImpulse(velocity.clone().multiplyScalar(ball.mass));
}

/** A stick with its tip at the origin, pointing along x. */
function makeStick(stage: Stage): THREE.Group {
  const stick = new THREE.Group();
  let [x, front] = [0, PARTS[0][1]];
  for (const [length, back, color] of PARTS) {
    const geometry = new THREE.CylinderGeometry(back, front, length, 16).rotateZ(Math.PI / 2);
    stick.add(stage.mesh(geometry, color, [x - length / 2, 0, 0]));
    [x, front] = [x - length, back];
  }
  return stick;
}

/** Lets the pointer draw the cue back from a ball at rest, and shoot by letting go. */
export function addCue(stage: Stage, ball: Body): void {
  const { world, renderer } = stage;
  const direction = new THREE.Vector3(1, 0, 0);
  let pull = 0;
  /** The pointer that holds the cue. */
  let holder: number | undefined;

  const stick = makeStick(stage);
  // The butt is raised to clear the rail.
  const raised = new THREE.Group().add(stick).rotateZ(-0.14);
  const white = new THREE.MeshBasicMaterial();
  const line = new THREE.Mesh(new THREE.BoxGeometry(1, 0.001, 0.004).translate(0.5, 0, 0), white);
  const ghost = new THREE.Mesh(new THREE.SphereGeometry(RADIUS), white);
  glaze(ghost, 0.4);
  const cue = new THREE.Group().add(raised, line, ghost);
  stage.scene.add(cue);

  const isReady = () => ball.velocity.length() < 0.01;

  function take(event: PointerEvent): void {
    if (holder !== undefined || event.target !== renderer.domElement || !isReady()) return;
    const ray = stage.rayThrough(event);
    const reach = (REACH * ray.origin.distanceTo(ball.position)) / stage.camera.zoom;
    if (ray.distanceToPoint(ball.position) > Math.max(reach, RADIUS)) return;
    // Neither the camera's controls nor the hand that drags bodies must see this press.
    event.stopImmediatePropagation();
    holder = event.pointerId;
  }

  function aim(event: PointerEvent): void {
    if (event.pointerId !== holder) return;
    const level = new THREE.Plane(new THREE.Vector3(0, 1, 0), -ball.position.y);
    const hand = stage.rayThrough(event).intersectPlane(level, new THREE.Vector3());
    if (!hand) return;
    pull = THREE.MathUtils.clamp((hand.distanceTo(ball.position) - RADIUS) / FULL_PULL, 0, 1);
    if (pull > 0) direction.subVectors(ball.position, hand).normalize();
  }

  function release({ pointerId, type }: PointerEvent): void {
    if (pointerId !== holder) return;
    // The square leaves most of the pull for gentle shots.
    if (type === 'pointerup') strike(ball, direction.clone().multiplyScalar(TOP_SPEED * pull ** 2));
    [holder, pull] = [undefined, 0];
  }

  addEventListener('pointerdown', take, { capture: true });
  addEventListener('pointermove', aim);
  addEventListener('pointerup', release);
  addEventListener('pointercancel', release);

  // It is a little smaller than the ball, so as to clear the cloth.
  const probe = new SphereCollider({ radius: RADIUS - 0.0005 });
  stage.onFrame(() => {
    cue.visible = isReady();
    cue.position.copy(ball.position);
    cue.rotation.y = Math.atan2(-direction.z, direction.x);
    stick.position.x = -1.5 * RADIUS - 0.25 * pull;
    const hit = pull > 0 ? world.castShape(probe, ball.position, direction, { exclude: ball }) : undefined;
    line.visible = ghost.visible = hit !== undefined;
    if (hit) line.scale.x = ghost.position.x = hit.distance;
  });
}
