import { ExportResultCode } from '@opentelemetry/core';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import type { ReadableSpan, SpanExporter } from '@opentelemetry/sdk-trace';
import type { Destination } from './destination.js';

export { otlpSpan } from './otlp-span.js';

/** `refused` spans must not be sent again; `failed` ones may be. */
export interface Delivery {
  readonly outcome: 'sent' | 'refused' | 'failed';
  readonly error?: Error;
}

/** OpenTelemetry's exporter, which retries within its timeout as the protocol says. */
export class OtlpClient {
  private readonly exporter: SpanExporter;

  constructor({ url, protocol }: Destination) {
    this.exporter = protocol === 'http/json' ? new JsonExporter({ url }) : new ProtobufExporter({ url });
  }

  send(spans: ReadableSpan[]): Promise<Delivery> {
    return new Promise((resolve) => {
      this.exporter.export(spans, ({ code, error }) => {
        if (code === ExportResultCode.SUCCESS) return resolve({ outcome: 'sent' });
        // The error has a numeric code only for an HTTP status that may not be retried.
        const status = (error as { code?: unknown } | undefined)?.code;
        resolve({ outcome: typeof status === 'number' ? 'refused' : 'failed', error });
      });
    });
  }
}
