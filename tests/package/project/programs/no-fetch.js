// A module of its own, so that it runs before clatter's do.
globalThis.fetch = undefined;
