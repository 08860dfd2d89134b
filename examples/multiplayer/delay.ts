/** Makes a function's calls happen some milliseconds late. They keep their order even if the delay shrinks. */
export function delayed<T>(deliver: (item: T) => void, milliseconds: () => number): (item: T) => void {
  const queue: T[] = [];
  return (item) => {
    queue.push(item);
    setTimeout(() => deliver(queue.shift()!), milliseconds());
  };
}
