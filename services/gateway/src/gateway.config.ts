import { z } from 'zod';

export const gatewayConfig = z.object({
  /** The first API key. Without it, one is made and logged at the first start. */
  GREENROOM_ADMIN_KEY: z
    .string()
    .regex(/^[\x21-\x7e]+$/, 'must be printable ASCII, with no spaces')
    .optional(),
});

export type GatewayConfig = z.output<typeof gatewayConfig>;
