import * as THREE from 'three';
import { CHALK, RED } from '../common/palette.js';
import type { Stage } from '../common/stage.js';
import type { Hulls } from './hulls.js';
import { type Model, MODEL_SIZE } from './model.js';

/** The longest side of what stands on a turntable, in metres. */
const SIZE = 5;
/** In radians a second. */
const SPIN = 0.5;
/** How far the hulls draw apart, as a share of their distance from the middle. */
const SPREAD = 0.4;

/** The model and its hulls, large and side by side. The hulls part and close again, to show how they fit. */
export class Turntables {
  private readonly model = new THREE.Group();
  private readonly hulls = new THREE.Group();
  /** How far the model reaches below its middle, in its own frame. */
  private drop = 0;
  private time = 0;

  constructor(stage: Stage) {
    const disc = new THREE.CylinderGeometry(3.1, 2.8, 0.4, 64).translate(0, -0.2, 0);
    for (const [group, x] of [
      [this.model, -7],
      [this.hulls, 7],
    ] as const) {
      group.scale.setScalar(SIZE / MODEL_SIZE);
      stage.mesh(disc, CHALK, [x, 1.6, -13.5]).add(group);
    }
    stage.onFrame((dt) => this.turn(dt));
  }

  show(model: Model, hulls: Hulls): void {
    const whole = new THREE.InstancedMesh(model.geometry, model.materials, 1);
    if (model.isPlain) whole.setColorAt(0, new THREE.Color(RED));
    for (const old of this.model.children) (old as THREE.InstancedMesh).dispose();
    this.model.clear().add(whole);
    this.hulls.clear().add(...hulls.pieces.map((piece) => new THREE.Mesh(piece, hulls.material)));
    for (const mesh of [whole, ...this.hulls.children]) mesh.castShadow = mesh.receiveShadow = true;
    for (const geometry of [model.geometry, ...hulls.pieces]) geometry.computeBoundingBox();
    this.drop = -model.geometry.boundingBox!.min.y;
    this.turn(0);
  }

  private turn(dt: number): void {
    this.time += dt;
    const spread = SPREAD * Math.sin(0.6 * this.time) ** 2;
    for (const group of [this.model, this.hulls]) {
      group.rotation.y = SPIN * (this.time - 1);
      group.position.y = this.drop * group.scale.y;
    }
    this.hulls.position.y *= 1 + spread;
    for (const { geometry, position } of this.hulls.children as THREE.Mesh[]) {
      geometry.boundingBox!.getCenter(position).multiplyScalar(spread);
    }
  }
}
