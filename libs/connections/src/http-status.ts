/** The client errors that may pass: Request Timeout, Too Early and Too Many Requests. */
const PASSING = [408, 425, 429];

export function isPermanentStatus(status: number): boolean {
  return status < 500 && !PASSING.includes(status);
}

/** `Retry-After` is a number of seconds or a date. */
export function retryDelayOf(retryAfter: string, now: number): number {
  const delayMs = /^\s*\d+(\.\d+)?\s*$/.test(retryAfter) ? Number(retryAfter) * 1_000 : Date.parse(retryAfter) - now;
  return delayMs > 0 ? delayMs : 0;
}
