import type { Body } from '../body/body.js';
import type { Member } from './member.js';

/** A world's bodies. A removal moves the last one into the gap. */
export class BodyList {
  readonly members: Member[] = [];
  private readonly bodies: Body[] = [];
  /** The copy that users see. It is dropped rather than shortened, or a loop over it would skip a body. */
  private lent: Body[] | undefined;

  get size(): number {
    return this.members.length;
  }

  lend(): readonly Body[] {
    return (this.lent ??= this.bodies.slice());
  }

  add(member: Member): void {
    member.listIndex = this.members.push(member) - 1;
    this.bodies.push(member.state.body);
    this.lent?.push(member.state.body);
  }

  /** Forgets the order, and every body, so that they can be added again in another. */
  clear(): void {
    this.members.length = this.bodies.length = 0;
    this.lent = undefined;
  }

  remove(member: Member): void {
    const { members, bodies } = this;
    const moved = members[members.length - 1];
    moved.listIndex = member.listIndex;
    members[moved.listIndex] = moved;
    bodies[moved.listIndex] = moved.state.body;
    members.pop();
    bodies.pop();
    this.lent = undefined;
  }
}
