import { defaultClientConditions, defineConfig } from 'vite';

export default defineConfig({
  resolve: { conditions: ['greenroom-source', ...defaultClientConditions] },
  // The gateway puts a fresh nonce in its place.
  html: { cspNonce: '__NONCE__' },
  build: {
    // The first to have light-dark(), which does not survive being rewritten for older ones.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    assetsInlineLimit: 0,
    license: { fileName: 'licenses.md' },
    chunkSizeWarningLimit: 1_000,
    reportCompressedSize: false,
    // React's "use client" means nothing to an app that is not rendered on a server.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  server: { proxy: { '/api': { target: process.env.GREENROOM_URL ?? 'http://127.0.0.1:8080', ws: true } } },
});
