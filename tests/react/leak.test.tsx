import { RigidBody } from 'clatter/react';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
import { Cube, Floor, mount } from './support.js';

it('bodies that have been unmounted are collected while their world lives', async () => {
  setFlagsFromString('--expose-gc');
  const [gc, refs] = [runInNewContext('gc'), [] as WeakRef<object>[]];
  const keep = (body) => void (body && refs.push(new WeakRef(body)));
  // Ten bullets at a time, of 310 in all.
  const scene = (first, length = 10) => (
    <>
      <Floor />
      {Array.from({ length }, (_, i) => first + i).map((id) => (
        <RigidBody key={id} ref={keep} position={[2 * (id % 10), 5, 0]}>
          <Cube />
        </RigidBody>
      ))}
    </>
  );
  const stage = await mount(scene(0));
  for (let first = 1; first <= 300; first++) {
    await stage.update(scene(first));
    await stage.frames(1);
  }
  for (let i = 0; i < 3; i++) {
    await stage.update(scene(0, 0));
    await stage.frames(1);
  }
  for (let i = 0; i < 3; i++) {
    await new Promise(setImmediate);
    gc();
  }
  expect(new Set(refs.flatMap((ref) => ref.deref() ?? [])).size).toBeLessThan(12);
});
