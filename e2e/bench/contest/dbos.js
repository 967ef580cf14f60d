import { fileURLToPath } from 'node:url';
import { freePort } from '@greenroom/local-servers/testing';
import { installPeer, peerIn } from './peer-programs.js';

const SERVER = fileURLToPath(new URL('dbos-server.cjs', import.meta.url));

export function dbos({ overHttp = false } = {}) {
  return async ({ databaseUrl, folder, adderUrl, count }) => {
    const [NODE_PATH, PORT] = [installPeer('dbos-5.3.0', ['@dbos-inc/dbos-sdk@5.3.0']), await freePort()];
    const peer = peerIn(folder, { NODE_PATH, PORT, DATABASE_URL: databaseUrl, ADDER_URL: overHttp ? adderUrl : '' });
    return {
      url: `http://127.0.0.1:${PORT}/`,
      stop: peer.start('node', [SERVER]),
      isSettled: () => true,
      countStored: () =>
        count(
          'select count(*) from (select from dbos.operation_outputs group by workflow_uuid having count(*) = 10) runs',
        ),
    };
  };
}
