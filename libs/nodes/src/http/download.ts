import { unescape } from 'node:querystring';
import type { FileInfo, HttpResponse, NodeCall } from '@greenroom/engine';
import { fileNameSchema, mediaTypeOf, mediaTypeSchema } from '../files/file.js';
import { firstOf } from './headers.js';

const TEXTUAL =
  /^\s*text\/|^[^;]*[/+-](nd)?(json|jsonl|xml|yaml|javascript|urlencoded|csv|graphql|sql|jwt)\s*(;|$)|;\s*charset=/i;

/** A response of no type is judged by its bytes instead. */
export function isBinaryType(contentType: string): boolean {
  const isAlwaysBinary =
    /^\s*((audio|font|video)\/|image\/(?!svg)|application\/(octet-stream|pdf|zip|vnd\.(openxml|ms-)))/i;
  return contentType !== '' && (isAlwaysBinary.test(contentType) || !TEXTUAL.test(contentType));
}

/** Named as the server suggests, or else by the end of the URL. */
export async function keepAsFile(
  { headers, body }: HttpResponse,
  url: string,
  given: string | undefined,
  call: NodeCall,
): Promise<FileInfo> {
  const { parse } = await import('content-disposition');
  const suggested = parse(firstOf(headers['content-disposition']) ?? '').parameters.filename;
  const name =
    [given, suggested, unescape(url.replace(/[?#].*/s, ''))]
      .map((candidate) => candidate?.split(/[/\\]/).at(-1))
      .find((candidate) => fileNameSchema.safeParse(candidate).success) ?? 'download';
  const mediaType = mediaTypeSchema.safeParse(firstOf(headers['content-type'])).data ?? (await mediaTypeOf(name));
  return call.saveFile(name, mediaType, body);
}
