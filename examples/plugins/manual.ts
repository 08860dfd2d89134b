import { createServer, type Plugin, type ViteDevServer } from 'vite';

/**
 * Serves the manual at /docs/ beside the examples, where the built site has it.
 *
 * @param write Writes the manual to `folder`. That is slow, so it waits for the first visit.
 */
export function manual(folder: string, write: () => Promise<unknown>): Plugin {
  let starting: Promise<void> | undefined;
  let files: ViteDevServer | undefined;

  async function start(): Promise<void> {
    await write();
    // Vite serves a public folder as it is, where it would take other files for sources.
    files = await createServer({
      configFile: false,
      appType: 'custom',
      publicDir: folder,
      optimizeDeps: { noDiscovery: true },
      server: { middlewareMode: true, ws: false, watch: null },
    });
  }

  return {
    name: 'manual',
    apply: 'serve',
    configureServer(server) {
      server.middlewares.use('/docs', (request, response, next) => {
        if (files) return files.middlewares(request, response, next);
        starting ??= start();
        response.writeHead(503, { 'Content-Type': 'text/plain; charset=utf-8', Refresh: '2' });
        response.end('Writing the manual and the API reference. This page will load when they are ready.');
      });
    },
    closeBundle: () => files?.close(),
  };
}
