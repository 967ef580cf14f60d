import { Readable } from 'node:stream';
import { Files } from '@greenroom/runs';
import { Controller, StreamableFile } from '@nestjs/common';
import { create as contentDisposition } from 'content-disposition';
import { Checked, route, Route, type Call } from '../http/route.js';

const download = route({
  method: 'GET',
  path: '/files/:id',
  summary: 'Download a file that a run wrote',
  access: 'viewer',
  replies: { 200: "The file's bytes" },
});

@Controller()
export class FilesController {
  constructor(private readonly files: Files) {}

  /** A workflow chose the bytes and their type, so a browser must not run them as a page of ours. */
  @Route(download)
  async downloadFile(@Checked() { params, reply }: Call<typeof download>): Promise<StreamableFile> {
    const { info, content } = await this.files.open(params.id);
    reply.header('content-security-policy', 'sandbox').header('x-content-type-options', 'nosniff');
    const disposition = contentDisposition(Buffer.from(info.name).toString());
    return new StreamableFile(Readable.from(content, { objectMode: false }), {
      type: info.mediaType,
      length: info.size,
      disposition,
    });
  }
}
