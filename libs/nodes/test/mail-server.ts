import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';

export const PASSWORD = 'mail-password-1';

/** An SMTP server on loopback. `onMessage` decides how each message is answered: it can throw, or never resolve. */
export async function startMailServer({ onMessage, ...options } = {}) {
  const messages = [];
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    hideSTARTTLS: !options.cert,
    onAuth: ({ username, password }, _session, done) =>
      password === PASSWORD ? done(null, { user: username }) : done(new Error(`${password} is wrong`)),
    onRcptTo: ({ address }, _session, done) => done(address.startsWith('nobody@') ? new Error('unknown') : null),
    async onData(stream, { envelope, secure }, done) {
      messages.push({ to: envelope.rcptTo.map(({ address }) => address), secure, raw: await text(stream) });
      await Promise.resolve(messages.length)
        .then(onMessage)
        .then(() => done(), done);
    },
    ...options,
  });
  server.on('error', () => undefined);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.server.address();
  return {
    messages,
    config: {
      host: '127.0.0.1',
      port,
      tls: 'none',
      username: 'ada',
      password: PASSWORD,
      from: 'Shop <shop@example.com>',
    },
    close: () => new Promise((resolve) => server.close(resolve)),
  };
}
