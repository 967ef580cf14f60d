import { z } from 'zod';
import { line } from '../connection-type.js';
import { defineServerType, port, serverFields } from '../server.js';

export const postgres = defineServerType(
  z.strictObject({
    ...serverFields,
    port: port.default(5432),
    database: line.min(1),
    tls: z.enum(['required', 'none']).default('required'),
  }),
);

export type PostgresConfig = z.output<typeof postgres.schema>;
