import { createHash, randomUUID } from 'node:crypto';
import type { FormConfig, FormReading } from '@greenroom/nodes';
import { asText } from '@greenroom/workflow';
import escapeHtml from 'escape-html';
import type { FastifyReply } from 'fastify';
import type { FormBody } from './form-body.js';
import { fieldHtml } from './form-field.js';
import { FORM_STYLE } from './form-style.js';

const STYLE_HASH = createHash('sha256').update(FORM_STYLE).digest('base64');
const HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy': `default-src 'none'; style-src 'sha256-${STYLE_HASH}'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'`,
  // Each visitor needs a submission id of their own. Unlike `no-store`, this lets Back show the page that was sent.
  'cache-control': 'private, no-cache',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-robots-tag': 'noindex',
};

export type Form = FormConfig & { readonly title: string };

/** A submission that was refused. */
export type Refused = Pick<FormBody, 'entries'> & Pick<FormReading, 'faults'>;

export function formPage(reply: FastifyReply, form: Form, refused?: Refused): Buffer {
  const { title, description, fields = [], submitLabel } = form;
  const controls = fields.map((field, at) => {
    const [, value] = refused?.entries.find(([name]) => name === field.name) ?? [];
    const text = refused ? value : asText(field.default ?? '');
    return fieldHtml(field, `field-${at}`, {
      value: typeof text === 'string' ? text : '',
      fault: refused?.faults.get(field.name),
      hadFile: typeof value === 'object',
    });
  });
  const html = [
    description && `<p>${escapeHtml(description)}</p>`,
    refused && '<p class="fault summary" role="alert">Nothing was sent. Correct the marked fields and try again.</p>',
    `<form method="post" action="?submission=${randomUUID()}" enctype="multipart/form-data">`,
    ...controls,
    `<button>${escapeHtml(submitLabel)}</button></form>`,
  ];
  return page(reply, title, html.filter(Boolean).join('\n'));
}

export function confirmationPage(reply: FastifyReply, { title, confirmation }: Form): Buffer {
  return page(
    reply,
    title,
    `<p role="status">${escapeHtml(confirmation)}</p><p class="again"><a href="?">Send another</a></p>`,
  );
}

export function problemPage(reply: FastifyReply, title: string, cause: string): Buffer {
  return page(reply, title, `<p role="alert">${escapeHtml(cause.charAt(0).toUpperCase() + cause.slice(1))}.</p>`);
}

function page(reply: FastifyReply, title: string, html: string): Buffer {
  reply.headers(HEADERS);
  return Buffer.from(`<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${escapeHtml(title)}</title><style>${FORM_STYLE}</style></head>
<body><main><h1>${escapeHtml(title)}</h1>
${html}
</main></body>
</html>
`);
}
