import { createElement, forwardRef, type ForwardRefExoticComponent, type RefAttributes } from 'react';
import { Vector3, type Group, type Vector3Like } from 'three';
import { CharacterController, type CharacterControllerOptions } from '../game/index.js';
import { CharacterContext, createGroup, renderGroup } from './bodies/owner.js';
import { applyNewPose } from './bodies/placement.js';
import { applyPose, type PoseProps } from './props/pose.js';
import { ownNames, splitProps, type GroupProps } from './props/split.js';
import { Assigner, changedProps, pick, toOptions, type WithArrays } from './props/values.js';
import { COLLIDER_EVENTS, type ColliderEventProps } from './world/events.js';
import { Member, useMember } from './world/member.js';
import type { PhysicsRoot } from './world/root.js';

/** What {@link Character} takes. Its `position` is that of its feet. */
export interface CharacterProps
  extends WithArrays<Omit<CharacterControllerOptions, 'object' | 'position'>>, ColliderEventProps, GroupProps {}

type OwnProps = Omit<CharacterProps, keyof GroupProps> & PoseProps & Pick<GroupProps, 'userData'>;

/** A controller cannot change these, so a change makes a new one. */
const BUILD = /* @__PURE__ */ new Set([
  ...['height', 'radius', 'crouchHeight', 'stepHeight', 'maxSlope', 'mass', 'pushForce', 'up'],
  ...['collisionGroups', 'collidesWith', 'rewindsWithWorld'],
]);
const OF_BODY = /* @__PURE__ */ new Set(['userData']);
const NAMES = /* @__PURE__ */ ownNames(BUILD, OF_BODY, COLLIDER_EVENTS, ['filter']);

/** Its controls wake no body until the next step, so it asks for that step itself. */
class WakingController extends CharacterController {
  onControl: (() => void) | undefined;
  readonly #walk = new Vector3();
  #isDown = false;

  /** Moves as another did, with the same controls. */
  takeOver(former: WakingController): void {
    this.walk(former.#walk);
    this.crouch(former.#isDown);
    this.velocity = former.velocity;
  }

  override teleport(position: Vector3Like): void {
    super.teleport(position);
    this.onControl?.();
  }

  override walk(velocity: Vector3Like): void {
    super.walk(velocity);
    if (!this.#walk.equals(velocity)) this.onControl?.();
    this.#walk.copy(velocity);
  }

  override launch(velocity: Vector3Like): void {
    super.launch(velocity);
    this.onControl?.();
  }

  override crouch(down: boolean = true): void {
    super.crouch(down);
    if (down !== this.#isDown) this.onControl?.();
    this.#isDown = down;
  }
}

class CharacterMember extends Member<OwnProps, CharacterController> {
  override readonly isBody = true;
  readonly object: Group;
  private applied: OwnProps = {};
  private settings: Assigner | undefined;

  constructor(props: OwnProps) {
    super(props);
    this.object = createGroup(props);
  }

  protected update(root: PhysicsRoot, isStale: boolean): void {
    if (!isStale) return;
    const { props, object } = this;
    const changes = changedProps(this.applied, props);
    let character = this.ref.value;
    if (character) {
      applyNewPose(character.body, object, props, changes);
      if (props.position && changes.includes('position')) character.teleport(character.position.clone());
    } else applyPose(object, props);
    if (!character || changes.some((name) => BUILD.has(name))) character = this.rebuild(root, character);
    if (props.filter !== this.applied.filter || character !== this.ref.value) character.filter = props.filter;
    this.settings?.assign(props);
    this.applied = props;
    root.events.listenToCollider(character.body, props);
    root.addBody(character.body);
    root.world.use(character);
    this.ref.set(character);
  }

  protected leave(root: PhysicsRoot): void {
    const character = this.ref.value;
    if (!character) return;
    root.world.removePlugin(character);
    root.removeBody(character.body);
  }

  /** The new one goes on from where the `former` was. */
  private rebuild(root: PhysicsRoot, former: CharacterController | null): CharacterController {
    const options = toOptions<CharacterControllerOptions>(pick(this.props, BUILD));
    const character = new WakingController({ ...options, object: this.object, position: former?.position });
    character.onControl = () => this.root?.changed();
    if (former) character.takeOver(former as WakingController);
    this.settings = new Assigner(character.body, OF_BODY);
    this.leave(root);
    return character;
  }
}

/**
 * A character that carries its children. Its ref is its `CharacterController`, which has the controls.
 *
 * @example
 * <Character ref={player} position={[0, 0, 5]}><Model /></Character>
 */
export const Character: ForwardRefExoticComponent<CharacterProps & RefAttributes<CharacterController>> =
  /* @__PURE__ */ forwardRef(function Character(given, ref) {
    const [props, rest] = splitProps<OwnProps>(given, NAMES, 'Character');
    const member = useMember('Character', () => new CharacterMember(props), props, ref);
    return createElement(CharacterContext.Provider, { value: true }, renderGroup(member.object, rest, null));
  });
