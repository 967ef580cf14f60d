import { hkdfSync, timingSafeEqual } from 'node:crypto';
import { decodeClaims, encodeClaims, signatureOf, type LinkClaims, type LinkSigner } from '@greenroom/engine';
import { z } from 'zod';

export const linkConfig = z.object({
  GREENROOM_SECRET_KEY: z.string().min(32, 'must have at least 32 characters, the same for every service'),
  /** Where people reach the gateway. */
  GREENROOM_PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
    .default('http://127.0.0.1:8080'),
});

export type LinkConfig = z.output<typeof linkConfig>;

/** Signs and checks links to approvals. A link is good once because the question that it names is taken once. */
export class ApprovalLinks implements LinkSigner {
  readonly baseUrl: string;
  private readonly key: Buffer;

  constructor({ GREENROOM_SECRET_KEY: secret, GREENROOM_PUBLIC_URL: url }: LinkConfig) {
    this.baseUrl = `${url.replace(/\/$/, '')}/api/v1/approvals/`;
    this.key = Buffer.from(hkdfSync('sha256', secret, '', 'approval links', 32));
  }

  sign(claims: string): string {
    return signatureOf(claims, this.key);
  }

  /** For a dedicated worker. It signs only links to that run, and none that speaks for a person. */
  keyFor(executionId: string): Uint8Array {
    return new Uint8Array(hkdfSync('sha256', this.key, '', `run ${executionId}`, 32));
  }

  urlFor(claims: LinkClaims): string {
    const encoded = encodeClaims(claims);
    return `${this.baseUrl}${encoded}_${this.sign(encoded)}`;
  }

  verify(token: string): LinkClaims | undefined {
    const [, encoded, signature] = /^([0-9a-f]+)_([0-9a-f]{64})$/.exec(token) ?? [];
    if (!encoded || !signature) return undefined;
    const claims = decodeClaims(encoded);
    const keys = claims.by === undefined ? [this.key, this.keyFor(claims.executionId)] : [this.key];
    return keys.some((key) => timingSafeEqual(Buffer.from(signature), Buffer.from(signatureOf(encoded, key))))
      ? claims
      : undefined;
  }
}
