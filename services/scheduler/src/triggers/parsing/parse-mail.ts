import PostalMime from 'postal-mime';

export interface MailContent {
  readonly body: string;
  readonly html: string | null;
  readonly attachments: { name: string | null; mediaType: string; bytes: Uint8Array }[];
}

const MAX_PARTS = 1_000;

export async function parseMail(source: Uint8Array): Promise<MailContent> {
  const { text, html, attachments } = await PostalMime.parse(source, { maxPartCount: MAX_PARTS });
  const body = text?.trim() || !html ? text : (await import('html-to-text')).convert(html, { wordwrap: false });
  return {
    body: body?.trimEnd() ?? '',
    html: html ?? null,
    attachments: attachments.map(({ filename, mimeType, content }) => ({
      name: filename,
      mediaType: mimeType,
      bytes: new Uint8Array(content as ArrayBuffer),
    })),
  };
}
