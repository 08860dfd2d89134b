import { Body, BoxCollider, PlaneCollider, World, type Solver } from 'clatter';
import { Cloth, Rope, SoftBody } from 'clatter/soft';
import { BoxGeometry, Mesh, Object3D, OctahedronGeometry, PlaneGeometry, type BufferGeometry } from 'three';
import { vec } from '../api/support.js';

const meshAt = (geometry: BufferGeometry, x: number, y: number) => new Mesh(geometry).translateX(x).translateY(y);

/** A small world with a soft of each kind. They touch, and each has a grab and every kind of pin. */
export function makeSofts(solver: Solver): World {
  const world = new World({ solver });
  world.addBody(new Body({ type: 'static', colliders: [new PlaneCollider()] }));
  const colliders = [new BoxCollider({ size: vec(0.4, 0.4, 0.4) })];
  const crate = world.addBody(new Body({ position: vec(0, 0.2, 0.8), mass: 2, colliders }));
  const sheet = meshAt(new PlaneGeometry(2, 1, 3, 3).rotateX(-Math.PI / 2), 0, 0.85);
  const softs = [
    new Cloth({ object: sheet, wind: vec(1, 0, 2), softContacts: true }),
    new Rope({ from: vec(0, 2, 0), to: crate, length: 2.5, segments: 7, softContacts: true }),
    new SoftBody({ object: meshAt(new BoxGeometry(0.8, 0.8, 0.8), -0.5, 0.4), resolution: 1, softContacts: true }),
    new SoftBody({ object: meshAt(new OctahedronGeometry(0.4), 0.5, 0.4), inflation: 1.2 }),
  ];
  for (const soft of softs) {
    world.use(soft).pin([0]);
    soft.pin([1], new Object3D());
    soft.pin([soft.particleCount - 1], crate);
    soft.grab(soft.getParticlePosition(4)).target.y += 0.1;
  }
  for (let step = 0; step < 10; step++) world.fixedStep();
  return world;
}
