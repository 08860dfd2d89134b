// A square curtain of 1 kg and 2 m, with so many particles along each side. It is let go flat, and hangs from two corners.
import type Jolt from 'jolt-physics/wasm-multithread';
import { Mesh, PlaneGeometry, Vector3 } from 'three';
import { report } from '../isolate.js';
import { median } from '../median.js';
import { timeOf } from '../play.js';
import { times } from '../scenes/math.js';

/** Median milliseconds for a step and for writing a geometry, and the worst and the mean stretch of the grid's edges. */
export type CurtainResult = Record<'step' | 'draw' | 'worst' | 'mean', number>;

interface Curtain {
  step(): void;
  draw?(): void;
  /** x, y and z of each particle, row by row. */
  positions(): ArrayLike<number>;
}

const SIZE = 2;
const STEPS = 240;

const [engine, side] = [process.argv[2], Number(process.argv[3])];
const makeGeometry = () => new PlaneGeometry(SIZE, SIZE, side - 1, side - 1).rotateX(-Math.PI / 2);

const engines: Record<string, () => Promise<Curtain>> = {
  async clatter() {
    const [{ World }, { Cloth }] = await Promise.all([import('clatter'), import('clatter/soft')]);
    const [world, object] = [new World(), new Mesh(makeGeometry())];
    world.use(new Cloth({ object, mass: 1, damping: 1, internalDamping: 0, pinned: [0, side - 1], canSleep: false }));
    return {
      step: () => world.fixedStep(),
      draw: () => world.syncObjects(),
      positions: () => object.geometry.attributes.position.array,
    };
  },

  /** At its stiffest, which costs no more than its default. */
  async rapier() {
    const Rapier = (await import('@dimforge/rapier3d-simd-compat')).default;
    await Rapier.init();
    const [world, spacing] = [new Rapier.World({ x: 0, y: -9.81, z: 0 }), SIZE / (side - 1)];
    const grid = Rapier.SoftBodyDesc.cloth(new Vector3(), new Vector3(0, 0, spacing), new Vector3(spacing), side, side);
    grid
      .setMass(1)
      .setPinnedParticles([0, side - 1])
      .setLinearDamping(1)
      .setSoftness(1000, 1)
      .setCanSleep(false);
    const cloth = world.createSoftBody(grid);
    return { step: () => world.step(), positions: () => cloth.particlePositions() };
  },

  /** With tethers, and its cheaper kind of bending. */
  async jolt() {
    const { J, MOVING_LAYER, createInterface } = await import('../engines/jolt.js');
    const [world, geometry, shared] = [createInterface(), makeGeometry(), new J.SoftBodySharedSettings()];
    const [vertex, face] = [new J.SoftBodySharedSettingsVertex(), new J.SoftBodySharedSettingsFace(0, 0, 0, 0)];
    times(side * side, (index) => {
      const { x, y, z } = new Vector3().fromBufferAttribute(geometry.attributes.position, index);
      Object.assign(vertex.mPosition, { x, y, z });
      vertex.mInvMass = index === 0 || index === side - 1 ? 0 : side * side;
      shared.mVertices.push_back(vertex);
    });
    geometry.index!.array.forEach((corner, at) => {
      (face as unknown as { set_mVertex(at: number, corner: number): void }).set_mVertex(at % 3, corner);
      if (at % 3 === 2) shared.AddFace(face);
    });
    const attributes = Object.assign(new J.SoftBodySharedSettingsVertexAttributes(), {
      mCompliance: 0,
      mShearCompliance: 0,
      mBendCompliance: 1,
      mLRAType: J.SoftBodySharedSettings_ELRAType_EuclideanDistance,
    });
    shared.CreateConstraints(attributes, 1, J.SoftBodySharedSettings_EBendType_Distance);
    shared.Optimize();
    const settings = new J.SoftBodyCreationSettings(shared, new J.RVec3(0, 0, 0), new J.Quat(0, 0, 0, 1), MOVING_LAYER);
    Object.assign(settings, { mAllowSleeping: false, mLinearDamping: 1, mUpdatePosition: false });
    const bodies = world.GetPhysicsSystem().GetBodyInterface();
    const body = bodies.CreateSoftBody(settings);
    bodies.AddBody(body.GetID(), J.EActivation_Activate);
    const motion: Jolt.SoftBodyMotionProperties = J.castObject(body.GetMotionProperties(), J.SoftBodyMotionProperties);
    const read = ({ mPosition }: Jolt.SoftBodyVertex) => [mPosition.GetX(), mPosition.GetY(), mPosition.GetZ()];
    return {
      step: () => world.Step(1 / 60, 1),
      positions: () => times(side * side, (index) => read(motion.GetVertex(index))).flat(),
    };
  },
};

function stretches(positions: ArrayLike<number>): number[] {
  const at = (index: number) => new Vector3().fromArray(positions, 3 * index);
  const stretch = (from: number, to: number) => (at(from).distanceTo(at(to)) * (side - 1)) / SIZE - 1;
  return times(side, (line) =>
    times(side - 1, (place) => [
      stretch(line * side + place, line * side + place + 1),
      stretch(place * side + line, (place + 1) * side + line),
    ]),
  ).flat(2);
}

async function hang(): Promise<CurtainResult> {
  const curtain = await engines[engine]();
  const costs = times(STEPS, () => [timeOf(curtain.step), curtain.draw ? timeOf(curtain.draw) : -1]);
  const all = stretches(curtain.positions());
  const [step, draw] = [0, 1].map((part) => median(costs.map((cost) => cost[part])));
  return { step, draw, worst: Math.max(...all), mean: all.reduce((sum, each) => sum + Math.abs(each)) / all.length };
}

// The first warms the code up.
await hang();
report(await hang());
