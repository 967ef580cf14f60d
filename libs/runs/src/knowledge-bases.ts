import type { Knowledge, KnowledgeDocument, KnowledgeQuery, Passage } from '@greenroom/engine';
import { Peers } from '@greenroom/platform';
import { decodeAs, encode } from '@greenroom/workflow';
import { Injectable } from '@nestjs/common';

/** The registry's knowledge bases. */
@Injectable()
export class KnowledgeBases implements Knowledge {
  constructor(private readonly peers: Peers) {}

  async add(base: string, document: KnowledgeDocument): Promise<void> {
    await this.peers.registry.addDocument({ baseJson: encode(base), documentJson: encode(document) });
  }

  async search(base: string, query: KnowledgeQuery): Promise<Passage[]> {
    const found = await this.peers.registry.searchKnowledge({ baseJson: encode(base), queryJson: encode(query) });
    return decodeAs<Passage[]>(found.passagesJson);
  }
}
