import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { greenroom, project } from '../../test/project.js';

test('init makes a project that passes its gate, and whose files name schemas that are there', async () => {
  const folder = project();
  expect((await greenroom(folder, 'init', 'shop')).status).toBe(0);
  expect(await greenroom(folder, 'test', '--gate')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('passes its deploy gate'),
  });
  for (const name of ['shipping.workflow.yaml', 'shipping.test.yaml']) {
    const [, schema] = /^# yaml-language-server: \$schema=(.+)/.exec(readFileSync(join(folder, 'shop', name), 'utf8'));
    expect(existsSync(join(folder, 'shop', schema))).toBe(true);
  }
});

test('init overwrites nothing, and adds its line to .gitignore once', async () => {
  const mine = { 'shipping.workflow.yaml': 'mine', 'schemas/test.schema.json': 'mine too' };
  const folder = project({ ...mine, '.gitignore': 'dist' });
  await greenroom(folder, 'init');
  await greenroom(folder, 'init');
  for (const [name, text] of Object.entries({ ...mine, '.gitignore': 'dist\n.greenroom\n' }))
    expect(readFileSync(join(folder, name), 'utf8')).toBe(text);
  expect(existsSync(join(folder, 'shipping.test.yaml'))).toBe(false);
});
