import { z } from 'zod';
import { line, type ConnectionType } from './connection-type.js';

/** Digits count too, since an environment variable gives text. */
export const port = z.preprocess(
  (given) => (typeof given === 'string' && /^\d+$/.test(given) ? Number(given) : given),
  z.int().min(1).max(65_535),
);

/** The fields of a server that is dialled by host and port, and logged in to with a password. */
export const serverFields = {
  host: z
    .string()
    .max(253)
    .toLowerCase()
    .refine(
      (host) => /^[\w.-]+$/.test(host) || z.ipv6().safeParse(host).success,
      'must be a host name or an IP address, with no scheme or port',
    ),
  username: line.min(1),
  password: line.default(''),
  ca: z
    .string()
    .max(500_000)
    .regex(/-----BEGIN CERTIFICATE-----/, 'must be certificates in PEM')
    .optional(),
};

export const mailTls = z.enum(['implicit', 'starttls', 'none']);

export interface Server {
  readonly host: string;
  readonly port: number;
  readonly username?: string;
  readonly password: string;
  readonly tls: string;
  readonly ca?: string;
}

export function defineServerType<Config extends Server>(schema: z.ZodType<Config>): ConnectionType<Config> {
  return {
    schema,
    secretKeys: () => ['password'],
    secrets: ({ password }) => [password],
    destination: ({ host, port, tls, ca }) => [host, port, tls, ca],
  };
}
