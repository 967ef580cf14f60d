const MAX_MESSAGE_LENGTH = 8_000;

/** Keeps an error or a log line to a size that can be shown. */
export function clip(message: string): string {
  return message.length > MAX_MESSAGE_LENGTH ? `${message.slice(0, MAX_MESSAGE_LENGTH - 20)}… (cut short)` : message;
}
