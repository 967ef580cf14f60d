const { createServer } = require('node:http');
const { json } = require('node:stream/consumers');

/** The smallest HTTP front for a peer that has none: each request's body starts a workflow, whose result is the answer. */
exports.serve = (run) =>
  createServer(async (request, response) => {
    const body = JSON.stringify(await run(await json(request)));
    response.writeHead(200, { 'content-type': 'application/json' }).end(body);
  }).listen(Number(process.env.PORT), '127.0.0.1');
