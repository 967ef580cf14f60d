/** A path, template, pattern or check that cannot be read or evaluated. The message is for the workflow's author. */
export class ExpressionError extends Error {
  override readonly name = 'ExpressionError';
}
