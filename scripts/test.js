import { npm, setUp } from './set-up.js';

setUp().then(() =>
  npm(['run', '--silent', 'jest', '--', ...process.argv.slice(2)], {
    env: { ...process.env, NODE_ENV: 'test' },
  }),
);
