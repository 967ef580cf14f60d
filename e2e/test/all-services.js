import { mountServices } from '../../dist/serve.js';

const services = await mountServices(process.env, { host: '127.0.0.1', port: Number(process.env.GREENROOM_HTTP_PORT) });
process.once('SIGTERM', () => services.stop());
