import { Body, type Plugin, type World } from 'clatter';
import * as THREE from 'three';
import { BLUE, CHALK, RED, TEAL, YELLOW } from '../common/palette.js';
import type { Stage } from '../common/stage.js';
import { countTriangles } from './flatten.js';
import type { Hulls } from './hulls.js';
import type { Model } from './model.js';

const { clamp, seededRandom } = THREE.MathUtils;

const FEWEST_COPIES = 5;
const MOST_COPIES = 120;
/** A detailed model gets fewer copies, so that all together stay within these. */
const MOST_HULLS = 2000;
const MOST_TRIANGLES = 2_000_000;

/** The steps between copies. With `TURN`, it lets each fall clear before another starts near it. */
const INTERVAL = 6;
/** The golden angle, from one copy's start to the next. */
const TURN = 2.4;
const SPOUT_RADIUS = 3;
const SPOUT_HEIGHT = 8.5;
/** A copy below this height has fallen out, and is poured again. */
const LOST = -14;

const TINTS = [RED, YELLOW, TEAL, BLUE, CHALK].map((tint) => new THREE.Color(tint));
const WHITE = new THREE.Color();

interface Batch {
  model: Model;
  hulls: Hulls;
  mesh: THREE.InstancedMesh;
}

/** A plugin that pours copies of a model, each a body bound to one instance of an InstancedMesh. */
export class Copies implements Plugin {
  readonly name = 'copies';
  private readonly bodies: Body[] = [];
  private batch?: Batch;
  private areHulls = false;
  private poured = 0;

  constructor(private readonly stage: Stage) {}

  /** Takes away the copies that there are, and starts on these. */
  pour(model: Model, hulls: Hulls): void {
    this.restart();
    this.batch?.mesh.removeFromParent().dispose();
    const room = Math.min(MOST_HULLS / hulls.colliders.length, MOST_TRIANGLES / countTriangles(model.geometry));
    const mesh = new THREE.InstancedMesh(
      model.geometry,
      model.materials,
      clamp(Math.floor(room), FEWEST_COPIES, MOST_COPIES),
    );
    mesh.name = 'copies';
    mesh.count = 0;
    mesh.frustumCulled = false;
    this.batch = { model, hulls, mesh: this.stage.show(mesh) };
    this.drawAsHulls(this.areHulls);
  }

  restart(): void {
    for (const body of this.bodies.splice(0)) this.stage.world.removeBody(body);
    if (this.batch) this.batch.mesh.count = 0;
  }

  drawAsHulls(areHulls: boolean): void {
    this.areHulls = areHulls;
    if (!this.batch) return;
    const { model, hulls, mesh } = this.batch;
    mesh.geometry = areHulls ? hulls.geometry : model.geometry;
    mesh.material = areHulls ? hulls.material : model.materials;
    const isTinted = model.isPlain && !areHulls;
    for (let n = 0; n < mesh.instanceMatrix.count; n++) mesh.setColorAt(n, isTinted ? TINTS[n % TINTS.length] : WHITE);
    mesh.instanceColor!.needsUpdate = true;
  }

  beforeStep(world: World): void {
    if (!this.batch || world.stepCount % INTERVAL !== 0) return;
    const { mesh, hulls } = this.batch;
    // The lowest goes first, so that none is left to fall for ever.
    const [lost] = this.bodies.filter(({ position }) => position.y < LOST).sort((a, b) => a.position.y - b.position.y);
    if (lost) this.launch(lost);
    else if (mesh.count < mesh.instanceMatrix.count) {
      // Every copy shares the one array of colliders.
      const body = new Body({
        instance: { mesh, index: mesh.count++ },
        colliders: hulls.colliders,
        angularDamping: 0.2,
      });
      this.bodies.push(world.addBody(this.launch(body)));
    }
  }

  private launch(body: Body): Body {
    const spread = () => 2 * seededRandom() - 1;
    body.setPose(
      new THREE.Vector3().setFromCylindricalCoords(SPOUT_RADIUS, TURN * this.poured++, SPOUT_HEIGHT),
      new THREE.Quaternion(spread(), spread(), spread(), spread()).normalize(),
    );
    body.velocity.set(spread(), -4, spread());
    body.angularVelocity.set(3 * spread(), 3 * spread(), 3 * spread());
    return body;
  }
}
