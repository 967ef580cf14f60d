import { once } from 'node:events';
import { createServer } from 'node:http';
import { chain, greenroom, project, start } from '../../test/project.js';

const server = createServer(({ url, headers }, response) => response.end(`${url} ${headers.authorization}`));
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => server.close());

const calling = (connection) => chain([{ id: 'n', type: 'http-request', config: { connection, url: '/me' } }]);
const connections = () => `
connections:
  crm:
    type: http
    config: { url: 'https://crm.invalid', auth: bearer, token: '\${LIVE_TOKEN}' }
    development: { url: 'http://127.0.0.1:${server.address().port}/dev', auth: bearer, token: '\${CRM_TOKEN}' }
  bank: { type: http, productionOnly: true, config: { url: 'https://bank.invalid', auth: none } }
`;

test('a run takes its connection from the file beside its workflow, and needs only the variables that it uses', async () => {
  const folder = project({
    'flows/a.workflow.json': calling('crm'),
    'flows/greenroom.connections.yaml': connections(),
  });
  const { json } = await start(
    folder,
    ['run', 'flows/a.workflow.json', '--json'],
    'process.env.CRM_TOKEN = "from-the-env"',
  ).ended;
  expect(json().output.body).toBe('/dev/me Bearer [secret]');
});

test.each([
  ['crm', 'the connection "crm" at other.yaml:3:3: set the environment variable CRM_TOKEN'],
  ['bank', 'the connection "bank" is for production only, and this is a development run'],
  ['erp', 'no connection is named "erp" in other.yaml'],
])('a run that cannot have %s says why', async (name, error) => {
  const folder = project({ 'a.workflow.json': calling(name), 'other.yaml': connections() });
  const { status, json } = await greenroom(folder, 'run', 'a.workflow.json', '--connections', 'other.yaml', '--json');
  expect([status, json().error]).toEqual([1, error]);
});

test('--file puts a file in the input', async () => {
  const workflow = chain([{ id: 'n', type: 'read-csv', config: { file: '{{data.body.sheet}}' } }]);
  const folder = project({ 'a.workflow.json': workflow, 'a.csv': 'a;b\n1;2' });
  const { json } = await greenroom(folder, 'run', 'a.workflow.json', '--file', 'body.sheet=a.csv', '--json');
  expect(json().output.rows).toEqual([{ a: '1', b: '2' }]);
});
