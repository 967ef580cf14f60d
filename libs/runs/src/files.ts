import { randomUUID } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import type { FileInfo, StoredFile } from '@greenroom/engine';
import { noSuchFile } from '@greenroom/nodes';
import { Peers, unlessMissing } from '@greenroom/platform';
import { decodeAs, encode } from '@greenroom/workflow';
import { Injectable } from '@nestjs/common';
import { hashOf, readChunks, writeChunks } from './values/chunks.js';

/** Files in the scheduler. Each lives as long as the execution that it is saved under, or any that uses it. */
@Injectable()
export class Files {
  constructor(private readonly peers: Peers) {}

  /** Safe to repeat. The execution need not have been submitted yet. */
  async save(executionId: string, file: FileInfo, bytes: Uint8Array): Promise<void> {
    const hash = hashOf(bytes);
    await writeChunks(this.peers.scheduler, executionId, hash, bytes);
    await this.peers.scheduler.saveFile({ id: file.id, executionId, hash, infoJson: encode(file) });
  }

  /** Stores a file that no run has written, under an owner of its own. */
  async upload({ name, mediaType, bytes }: StoredFile): Promise<FileInfo> {
    const owner = randomUUID();
    const file = { name, size: bytes.length, mediaType, id: owner.replaceAll('-', '') };
    await this.save(owner, file, bytes);
    return file;
  }

  /** For a node. The file is then kept for as long as the execution that reads it. */
  async read(id: string, reader: string): Promise<StoredFile> {
    const file = await unlessMissing(this.open(id, reader));
    if (!file) throw noSuchFile(id);
    return { ...file.info, bytes: await buffer(file.content) };
  }

  async open(id: string, reader?: string): Promise<{ info: FileInfo; content: AsyncIterable<Uint8Array> }> {
    const { executionId, hash, infoJson } = await this.peers.scheduler.getFile({ id, reader });
    return { info: decodeAs<FileInfo>(infoJson), content: readChunks(this.peers.scheduler, executionId, hash) };
  }
}
