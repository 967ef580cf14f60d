import { run, setUp } from './set-up.js';

setUp().then(() =>
  run('npm', ['run', '--silent', 'jest', '--', ...process.argv.slice(2)], {
    env: { ...process.env, NODE_ENV: 'test' },
  }),
);
