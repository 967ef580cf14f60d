// chain10 on DBOS Transact: one workflow, ten checkpointed steps, behind the smallest HTTP front.
const { createServer } = require('node:http');
const { json } = require('node:stream/consumers');
const { DBOS } = require('@dbos-inc/dbos-sdk');

const chain10 = DBOS.registerWorkflow(
  async ({ n }) => {
    for (let step = 0; step < 10; step += 1) n = await DBOS.runStep(async () => n + 1, { name: 'add1' });
    return { n };
  },
  { name: 'chain10' },
);

// No conductor key and no OTLP: it talks to PostgreSQL only.
DBOS.setConfig({ name: 'chain10', systemDatabaseUrl: process.env.DATABASE_URL, enableOTLP: false, logLevel: 'warn' });
DBOS.launch().then(() =>
  createServer(async (request, response) => {
    const body = JSON.stringify(await chain10(await json(request)));
    response.writeHead(200, { 'content-type': 'application/json' }).end(body);
  }).listen(Number(process.env.PORT), '127.0.0.1'),
);
