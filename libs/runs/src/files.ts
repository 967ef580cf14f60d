import type { FileInfo } from '@greenroom/engine';
import { Peers } from '@greenroom/platform';
import { decodeAs, encode } from '@greenroom/workflow';
import { Injectable } from '@nestjs/common';
import { hashOf, readChunks, writeChunks } from './values/chunks.js';

/** Files in the scheduler. Each lives as long as the execution that it is saved under. */
@Injectable()
export class Files {
  constructor(private readonly peers: Peers) {}

  /** Safe to repeat. The execution need not have been submitted yet. */
  async save(executionId: string, file: FileInfo, bytes: Uint8Array): Promise<void> {
    const hash = hashOf(bytes);
    await writeChunks(this.peers.scheduler, executionId, hash, bytes);
    await this.peers.scheduler.saveFile({ id: file.id, executionId, hash, infoJson: encode(file) });
  }

  async open(id: string): Promise<{ info: FileInfo; content: AsyncIterable<Uint8Array> }> {
    const { executionId, hash, infoJson } = await this.peers.scheduler.getFile({ id });
    return { info: decodeAs<FileInfo>(infoJson), content: readChunks(this.peers.scheduler, executionId, hash) };
  }
}
