import type { Ref } from 'react';

/** A value, or a ref that has it or will. While it is null, what needs it waits. */
export type MaybeRef<Value> = Value | null | { readonly current: Value | null | undefined };

/** Gives null for a ref that is empty, and undefined only for a prop that was left out. */
export function resolve<Value>(given: MaybeRef<Value> | undefined): Value | null | undefined {
  return given && typeof given === 'object' && 'current' in given ? (given.current ?? null) : given;
}

/** Keeps a ref pointing to a value that can be replaced between renders, which `useImperativeHandle` cannot follow. */
export class RefWriter<Value> {
  private ref: Ref<Value> = null;
  private written: Value | null = null;
  private clear: (() => void) | undefined;

  get value(): Value | null {
    return this.written;
  }

  set(value: Value | null): void {
    this.write(this.ref, value);
  }

  /** Returns the function that clears the ref. */
  connect(ref: Ref<Value>): () => void {
    this.write(ref, this.written);
    return () => this.write(null, this.written);
  }

  private write(ref: Ref<Value>, value: Value | null): void {
    if (ref === this.ref && value === this.written) return;
    this.clear?.();
    [this.ref, this.written, this.clear] = [ref, value, undefined];
    if (!ref || !value) return;
    if (typeof ref === 'function') {
      const cleanUp = ref(value);
      this.clear = typeof cleanUp === 'function' ? cleanUp : () => void ref(null);
    } else {
      ref.current = value;
      this.clear = () => (ref.current = null);
    }
  }
}
