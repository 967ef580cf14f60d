import type { LoggerService } from '@nestjs/common';
import { pino, type Logger } from 'pino';

/** A service's own log: one JSON object a line, on standard output. Runs have logs of their own. */
export class Log {
  private readonly logger: Logger;

  constructor(service: string, level: string) {
    this.logger = pino({
      level,
      base: { service },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    });
  }

  debug(message: string, fields: object = {}): void {
    this.logger.debug(fields, message);
  }

  info(message: string, fields: object = {}): void {
    this.logger.info(fields, message);
  }

  /** For a fault that the service recovers from by itself. */
  warn(message: string, error?: unknown, fields: object = {}): void {
    this.logger.warn({ ...fields, error: (error as Error | undefined)?.message }, message);
  }

  // Only the message and the stack: a database error's other fields hold the query's values.
  error(message: string, error?: unknown, fields: object = {}): void {
    const { message: cause, stack } = (error ?? {}) as Partial<Error>;
    this.logger.error({ ...fields, error: cause, stack }, message);
  }

  forNest(): LoggerService {
    return {
      log: (message: unknown) => this.debug(String(message)),
      warn: (message: unknown) => this.warn(String(message)),
      error: (message: unknown) => this.error(String(message)),
    };
  }
}
