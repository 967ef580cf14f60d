import { parentPort, workerData } from 'node:worker_threads';

const parsers = {
  feed: async (text: string) => (await import('./parse-feed.js')).parseFeed(text),
  mail: async (source: Uint8Array) => (await import('./parse-mail.js')).parseMail(source),
};

export type Parsers = typeof parsers;

const { kind, document } = workerData as { kind: keyof Parsers; document: string & Uint8Array };
parentPort?.postMessage(await parsers[kind](document));
