import { npm, setUp } from './set-up.js';

// The fault tests take minutes more and the browser's need Chromium, so they run only when they are asked for.
const selection = process.argv.length > 2 ? process.argv.slice(2) : ['--ignoreProjects', 'faults', 'browser'];

setUp().then(() =>
  npm(['run', '--silent', 'jest', '--', ...selection], {
    env: { ...process.env, NODE_ENV: 'test' },
  }),
);
