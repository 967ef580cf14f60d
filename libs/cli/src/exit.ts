export const EXIT = { success: 0, failure: 1, unusable: 2 } as const;
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];

/** Arguments or files that a command cannot work with. Each line names one cause. */
export class Unusable extends Error {
  override readonly name = 'Unusable';

  constructor(readonly lines: readonly string[]) {
    super(lines.join('\n'));
  }
}

/** Words a failure of the file system, such as `a.yaml: no such file or directory`. */
export function unusablePath(path: string, error: unknown): Unusable {
  const { message } = error as Error;
  return new Unusable([`${path}: ${/^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message}`]);
}
