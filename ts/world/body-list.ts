import type { Body } from '../body/body.js';
import type { Member } from './member.js';

/** The array behind `World.bodies`. A removal moves the last body into the gap. */
export class BodyList {
  readonly members: Member[] = [];
  private bodies: Body[] = [];
  /** Whether a user may be looping over `bodies`, and so would skip one if it were shortened. */
  private lent = false;

  get size(): number {
    return this.members.length;
  }

  lend(): readonly Body[] {
    this.lent = true;
    return this.bodies;
  }

  add(member: Member): void {
    member.listIndex = this.members.push(member) - 1;
    this.bodies.push(member.state.body);
  }

  remove(member: Member): void {
    if (this.lent) this.reclaim();
    const { members, bodies } = this;
    const moved = members[members.length - 1];
    moved.listIndex = member.listIndex;
    members[moved.listIndex] = moved;
    bodies[moved.listIndex] = moved.state.body;
    members.pop();
    bodies.pop();
  }

  private reclaim(): void {
    this.bodies = this.bodies.slice();
    this.lent = false;
  }
}
