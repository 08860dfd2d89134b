import * as THREE from 'three';
import type { Stage } from '../common/stage.js';
import { BRUSH, type Ground } from './ground.js';
import { FLOOR, REACH } from './land.js';

/** How fast the ground moves under the middle of the brush, in m/s. */
const RATE = 2.2;
/** The most seconds of work in one frame, so that a stall digs no shaft. A tap is worth as much. */
const LONGEST_BITE = 0.1;

const UP = new THREE.Vector3(0, 1, 0);

/** Shapes the ground under one finger or the main button. Presses elsewhere, the right button and two fingers turn the camera. */
export class Spade {
  isRaising = false;
  private readonly ring = new THREE.Mesh(
    new THREE.RingGeometry(0.97 * BRUSH, BRUSH, 64).rotateX(-Math.PI / 2),
    new THREE.MeshBasicMaterial({ transparent: true, opacity: 0.7, depthTest: false, side: THREE.DoubleSide }),
  );
  /** The pixel that the pointer is over. */
  private pixel?: THREE.Vector2Like;
  /** A stroke keeps to the level at which it began, or the spade would creep along the ray as the ground gave way. */
  private stroke?: { pointerId: number; level: THREE.Plane };

  constructor(
    private readonly stage: Stage,
    private readonly ground: Ground,
  ) {
    const { controls, renderer, scene } = stage;
    const canvas = renderer.domElement;
    controls.mouseButtons.RIGHT = THREE.MOUSE.ROTATE;
    controls.touches.TWO = THREE.TOUCH.DOLLY_ROTATE;
    this.ring.visible = false;
    scene.add(this.ring);

    // Capturing comes before the camera's controls see the press.
    addEventListener('pointerdown', (event) => event.target === canvas && this.press(event), { capture: true });
    canvas.addEventListener('pointermove', ({ x, y, buttons }) => {
      this.pixel = this.stroke || buttons === 0 ? { x, y } : undefined;
    });
    canvas.addEventListener('pointerleave', () => (this.pixel = undefined));
    for (const type of ['pointerup', 'pointercancel'] as const) {
      addEventListener(type, ({ pointerId }) => pointerId === this.stroke?.pointerId && this.release());
    }
    addEventListener('blur', () => this.release());
    stage.onFrame((dt) => this.work(Math.min(dt, LONGEST_BITE)));
  }

  private press({ x, y, pointerId, isPrimary, button, shiftKey, ctrlKey, metaKey }: PointerEvent): void {
    this.release();
    if (!isPrimary || button !== 0 || shiftKey || ctrlKey || metaKey) return;
    const point = this.pick({ x, y });
    if (!point) return;
    this.pixel = { x, y };
    this.stroke = { pointerId, level: new THREE.Plane(UP, -point.y) };
    // The controls still follow this finger, in case a second joins it.
    this.stage.controls.enableRotate = false;
    this.work(LONGEST_BITE);
  }

  private release(): void {
    this.stroke = undefined;
    this.stage.controls.enableRotate = true;
  }

  /** The point that the spade would work on, if there is one. */
  private pick(pixel: THREE.Vector2Like): THREE.Vector3 | null {
    const ray = this.stage.rayThrough(pixel);
    if (this.stroke) return ray.intersectPlane(this.stroke.level, new THREE.Vector3());
    const hit = this.stage.world.castRay(ray.origin, ray.direction, { filter: (body) => body === this.ground.body });
    if (hit) return hit.point;
    // A hole can be picked too, so that it can be filled.
    const point = ray.intersectPlane(new THREE.Plane(UP, -FLOOR), new THREE.Vector3());
    const isInside = point && Math.max(Math.abs(point.x), Math.abs(point.z)) < REACH;
    return isInside && this.ground.heightAt(point.x, point.z) === undefined ? point : null;
  }

  private work(seconds: number): void {
    const point = this.pixel && this.pick(this.pixel);
    this.ring.visible = !!point;
    if (!point) return;
    if (this.stroke) this.ground.shift(point, (this.isRaising ? RATE : -RATE) * seconds);
    this.ring.position.copy(point);
  }
}
