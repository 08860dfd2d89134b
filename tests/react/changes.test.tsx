// What happens as things are moved, remade and rewound.
import { ConvexCollider } from 'clatter';
import {
  BallCollider,
  CapsuleCollider,
  Character,
  Cloth,
  HingeJoint,
  InstancedRigidBodies,
  RigidBody,
} from 'clatter/react';
import { Suspense } from 'react';
import { Box3, BoxGeometry, Matrix4, PlaneGeometry, Vector3 } from 'three';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { useRoot } from '../../ts/react/world/root.js';
import { Box, Boxes, Car, Instances, ref } from './scenes.js';
import { Boundary, Cube, Floor, makeLate, mount } from './support.js';

describe('a restore across a commit', () => {
  async function across(before, after) {
    const stage = await mount(before);
    await stage.frames(1);
    const state = stage.world.saveState();
    await stage.update(after);
    stage.world.restoreState(state);
    await stage.frames(2);
    return stage;
  }
  it('leaves no ghost of an unmounted body', async () => {
    expect((await across(<Box />, null)).world.bodies.length).toBe(0);
  });
  it('keeps a mounted body in the world', async () => {
    const stage = await across(null, <Box />);
    await stage.update(<Box mass={3} />);
    await stage.frames(1);
    expect(stage.world.bodies.length).toBe(1);
  });
  it('leaves no old collider', async () => {
    const stage = await across(<Box scale={1} />, <Box scale={2} />);
    await stage.update(<Box scale={0.5} />);
    expect(stage.world.bodies[0].colliders.map((box) => box.size.x)).toEqual([0.5]);
  });
  it('leaves no old joint', async () => {
    const body = ref();
    const scene = (x) => (
      <>
        <Box ref={body} />
        <HingeJoint bodyA={body} anchor={[x, 0, 0]} />
      </>
    );
    expect((await across(scene(1), scene(2))).world.joints.length).toBe(1);
  });
});

describe('a fixed body follows a parent that physics moves', () => {
  it('inside a RigidBody', async () => {
    const [outer, inner] = [ref(), ref()];
    const stage = await mount(
      <RigidBody ref={outer} type="kinematic" linearVelocity={[6, 0, 0]}>
        <Cube />
        <Box ref={inner} type="fixed" position={[0, 3, 0]} />
      </RigidBody>,
    );
    await stage.frames(60);
    expect(Math.abs(inner.current.position.x - outer.current.position.x)).toBeLessThan(0.3);
  });
  it('a sensor inside a Character', async () => {
    const player = ref();
    const stage = await mount(
      <>
        <Floor />
        <Character ref={player}>
          <BallCollider name="reach" sensor args={[0.5]} />
        </Character>
      </>,
    );
    player.current.walk({ x: 3, y: 0, z: 0 });
    await stage.frames(60);
    const drawn = stage.scene.getObjectByName('reach')!.getWorldPosition(new Vector3());
    expect(Math.abs(drawn.x - 3)).toBeLessThan(0.3);
  });
  it('a solid collider inside a Character, which would carry it off, is refused', async () => {
    const [player, errors] = [ref(), []];
    const stage = await mount(
      <>
        <Floor />
        <Boundary errors={errors}>
          <Character ref={player}>
            <CapsuleCollider args={[0.5, 0.3]} position={[0, 0.9, 0]} />
          </Character>
        </Boundary>
      </>,
    );
    await stage.frames(90);
    expect(String(errors)).toMatch(/PhysicsError: CapsuleCollider: .*sensor/);
  });
});

describe("a collider component's enters and exits pair up", () => {
  const counter = () => {
    const props = { onIntersectionEnter: () => count.inside++, onIntersectionExit: () => count.inside-- };
    const count = { inside: 0, props };
    return count;
  };
  it('as a player flips, with a foot sensor', async () => {
    const count = counter();
    const scene = (x) => (
      <>
        <Floor />
        <RigidBody position={[0, 0.5, 0]} scale={[x, 1, 1]}>
          <Cube />
          <BallCollider sensor position={[0, -0.5, 0]} args={[0.2]} {...count.props} />
        </RigidBody>
      </>
    );
    const stage = await mount(scene(1));
    for (const x of [1, -1, 1, -1]) {
      await stage.update(scene(x));
      await stage.frames(2);
    }
    expect(count.inside).toBe(1);
  });
  it('as a sensor grows', async () => {
    const count = counter();
    const scene = (radius) => (
      <>
        <BallCollider sensor args={[radius]} {...count.props} />
        <Box gravityScale={0} />
      </>
    );
    const stage = await mount(scene(2));
    for (const radius of [2, 3, 4, 5]) {
      await stage.update(scene(radius));
      await stage.frames(2);
    }
    expect(count.inside).toBe(1);
  });
  it('through a Suspense fallback', async () => {
    const [count, { Late, load }] = [counter(), makeLate()];
    const scene = (late) => (
      <Suspense>
        <BallCollider sensor args={[3]} {...count.props} />
        <Box gravityScale={0} />
        {late && <Late />}
      </Suspense>
    );
    const stage = await mount(scene(false));
    await stage.frames(2);
    await stage.update(scene(true));
    await load();
    await stage.frames(2);
    expect(count.inside).toBe(1);
  });
});

describe('what comes before its body, and is moved in the same commit', () => {
  it('a joint', async () => {
    const body = ref();
    const scene = (x) => (
      <>
        <HingeJoint bodyA={body} anchor={[x, 3, 0]} axis={[0, 0, 1]} />
        <Box ref={body} position={[x, 2, 0]} />
      </>
    );
    const stage = await mount(scene(0));
    await stage.update(scene(5));
    await stage.frames(60);
    expect(body.current.position.distanceTo(new Vector3(5, 2, 0))).toBeLessThan(0.05);
  });
  it('a cloth', async () => {
    const [body, mesh] = [ref(), ref()];
    const scene = (x) => (
      <>
        <Cloth position={[x, 4, 0]} pinnedTo={body} pinned={({ y }) => y > 4.49}>
          <mesh ref={mesh}>
            <planeGeometry args={[1, 1, 4, 4]} />
          </mesh>
        </Cloth>
        <Box ref={body} type="fixed" position={[x, 9, 0]} />
      </>
    );
    const stage = await mount(scene(0));
    await stage.update(scene(5));
    await stage.frames(200);
    stage.scene.updateMatrixWorld();
    expect(new Box3().setFromObject(mesh.current, true).getCenter(new Vector3()).x).toBeCloseTo(5, 0);
  });
});

describe('what is made again', () => {
  it('a throttle that is taken away goes back to 0', async () => {
    const car = ref();
    const stage = await mount(<Car ref={car} throttle={1} />);
    await stage.update(<Car ref={car} throttle={1} mass={1300} />);
    await stage.frames(1);
    await stage.update(<Car ref={car} mass={1300} />);
    expect(car.current.throttle).toBe(0);
  });
  it('a vehicle keeps its gear and its maxSpeed', async () => {
    const [car, engine] = [
      ref(),
      {
        torqueCurve: [
          [1000, 200],
          [6500, 260],
        ],
        gears: [3, 2, 1],
        automatic: false,
      },
    ];
    const stage = await mount(<Car ref={car} engine={engine} />);
    Object.assign(car.current, { gear: -1, maxSpeed: 7 });
    await stage.update(<Car ref={car} engine={engine} mass={1190} />);
    await stage.frames(1);
    expect([car.current.gear, car.current.maxSpeed]).toEqual([-1, 7]);
  });
  it('wheels keep the order in which they are written', async () => {
    const car = ref();
    const stage = await mount(<Car ref={car} />);
    await stage.update(<Car ref={car} firstKey="b" />);
    await stage.frames(1);
    expect(car.current.wheels[0].radius).toBe(0.3);
  });
  it('a character keeps walking and crouching', async () => {
    const player = ref();
    const stage = await mount(
      <>
        <Floor />
        <Character ref={player} mass={80} />
      </>,
    );
    player.current.walk({ x: 4, y: 0, z: 0 });
    player.current.crouch();
    await stage.frames(3);
    await stage.update(
      <>
        <Floor />
        <Character ref={player} mass={90} />
      </>,
    );
    await stage.frames(60);
    expect([Math.round(player.current.velocity.x), player.current.isCrouching]).toEqual([4, true]);
  });
  it('a refit weighs the body again, whatever was set through its ref', async () => {
    const body = ref();
    const scene = (x) => (
      <RigidBody ref={body}>
        <Cube position={[x, 0, 0]} />
      </RigidBody>
    );
    const stage = await mount(scene(1));
    body.current.setMassProperties(body.current.massProperties.withMass(5));
    await stage.update(scene(2));
    expect(body.current.mass).toBeCloseTo(1000);
  });
});

describe('instances', () => {
  it('fixed ones follow their parent', async () => {
    const bodies = ref();
    const scene = (x) => (
      <group position={[x, 0, 0]}>
        <Instances ref={bodies} type="fixed" instances={[{ position: [0, 0, 0] }]} />
      </group>
    );
    const stage = await mount(scene(0));
    await stage.update(scene(5));
    await stage.frames(2);
    expect(bodies.current[0].position.x).toBeCloseTo(5);
  });
  it('move every instancedMesh of a model with two materials', async () => {
    const mesh = ref();
    const stage = await mount(
      <InstancedRigidBodies instances={[{ position: [0, 5, 0] }]}>
        <Boxes />
        <instancedMesh ref={mesh} args={[undefined, undefined, 4]}>
          <boxGeometry />
        </instancedMesh>
      </InstancedRigidBodies>,
    );
    await stage.frames(1);
    expect(mesh.current.instanceMatrix.array[13]).toBeCloseTo(5, 1);
  });
  it('fill the ref of a collider in colliderNodes', async () => {
    const collider = ref();
    await mount(
      <Instances instances={[{}]} colliders={false} colliderNodes={<BallCollider ref={collider} args={[1]} />} />,
    );
    expect(collider.current).not.toBeNull();
  });
});

describe('changes that are noticed', () => {
  it('setMatrixAt on an instancedMesh in a RigidBody', async () => {
    const [body, mesh] = [ref(), ref()];
    const stage = await mount(
      <RigidBody ref={body} type="fixed">
        <instancedMesh ref={mesh} args={[undefined, undefined, 1]}>
          <boxGeometry />
        </instancedMesh>
      </RigidBody>,
    );
    await stage.frames(1);
    mesh.current.setMatrixAt(0, new Matrix4().makeTranslation(7, 0, 0));
    mesh.current.instanceMatrix.needsUpdate = true;
    await stage.frames(2);
    expect(body.current.colliders[0].offset.x).toBeCloseTo(7);
  });
  it('a new index', async () => {
    const [body, geometry] = [ref(), new PlaneGeometry(4, 4, 2, 1)];
    const stage = await mount(
      <RigidBody ref={body} type="fixed" colliders="trimesh">
        <mesh geometry={geometry} />
      </RigidBody>,
    );
    const [former] = body.current.colliders;
    geometry.setIndex([...geometry.index!.array].slice(0, 6));
    await stage.frames(2);
    expect(body.current.colliders[0]).not.toBe(former);
  });
  it('but not a colliders function that is made anew in each render', async () => {
    const [body, hullOf] = [ref(), (size) => () => [ConvexCollider.fromGeometry(new BoxGeometry(size, size, size))]];
    const stage = await mount(<Box ref={body} colliders={hullOf(1)} />);
    await stage.update(<Box ref={body} colliders={hullOf(2)} />);
    expect(body.current.mass).toBeCloseTo(1000, 0);
  });
  it("a character's teleport, with frames on demand", async () => {
    vi.stubGlobal('requestAnimationFrame', () => 0).stubGlobal('cancelAnimationFrame', () => {});
    onTestFinished(() => void vi.unstubAllGlobals());
    let root;
    const [player, Probe] = [ref(), () => void (root = useRoot('test'))];
    const stage = await mount(
      <>
        <Probe />
        <Floor />
        <Character ref={player} />
      </>,
      {},
      { frameloop: 'demand' },
    );
    const drawWhileAsked = async () => {
      for (let frame = 0; root.isBusy && frame < 300; frame++) await stage.frames(1);
    };
    await drawWhileAsked();
    player.current.teleport({ x: 2, y: 3, z: 0 });
    await drawWhileAsked();
    expect(player.current.position.y).toBeLessThan(0.1);
  });
});
