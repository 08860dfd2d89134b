// The page's end of a connection, to a server in Node or in a worker.

export interface Handlers {
  onOpen(): void;
  onMessage(data: Uint8Array): void;
  /** The reason is empty unless the server gave one. */
  onClose(reason: string): void;
}

export type Send = (data: Uint8Array) => void;

export function connectToNode(port: number, { onOpen, onMessage, onClose }: Handlers): Send {
  const socket = new WebSocket(`ws://127.0.0.1:${port}`);
  socket.binaryType = 'arraybuffer';
  socket.onopen = onOpen;
  socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => onMessage(new Uint8Array(data));
  socket.onclose = ({ reason }) => onClose(reason);
  return (data) => socket.readyState === WebSocket.OPEN && socket.send(data.slice());
}

export function connectToWorker({ onOpen, onMessage, onClose }: Handlers): Send {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  const close = (reason: string): void => {
    worker.terminate();
    onClose(reason);
  };
  worker.onmessage = ({ data }: MessageEvent<Uint8Array | string>) =>
    typeof data === 'string' ? close(data) : onMessage(data);
  worker.onerror = () => close('');
  // A worker keeps the messages that it is sent while it starts.
  queueMicrotask(onOpen);
  return (data) => worker.postMessage(data.slice());
}
