import type { registry } from '@greenroom/contracts';
import { hashOf } from '@greenroom/runs';
import type { FastifyReply } from 'fastify';
import { draftOf } from './workflow.schema.js';

/** The reply for a draft. Its tag is the hash of the document alone, so a deploy does not change it. */
export function taggedDraft(reply: FastifyReply, found: { draft?: registry.Draft }): object {
  reply.header('etag', `"${hashOf(found.draft?.documentJson ?? '')}"`);
  return draftOf(found);
}

/** The hashes that an `If-Match` allows; none if it allows any. A proxy that compresses marks a tag as weak. */
export function hashesIn(ifMatch: string | undefined): string[] {
  if (ifMatch === undefined || ifMatch.trim() === '*') return [];
  return ifMatch.split(',').map((tag) => tag.trim().replace(/^(?:W\/)?"(.*)"$/, '$1'));
}
