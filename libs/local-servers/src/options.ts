export interface StartOptions {
  /** Defaults to `process.env`. */
  env?: NodeJS.ProcessEnv;
  /** Told of each slow step, such as a download, in a line meant for a person. */
  onProgress?: (message: string) => void;
  /** Told when a server ends without having been asked to. */
  onFailure?: (error: Error) => void;
  /** Gives up starting. It does nothing to servers that have started. */
  signal?: AbortSignal;
}

export type Context = Required<StartOptions>;

export function contextOf(options: StartOptions): Context {
  const ignore = (): void => undefined;
  return {
    env: options.env ?? process.env,
    onProgress: options.onProgress ?? ignore,
    onFailure: options.onFailure ?? ignore,
    signal: options.signal ?? new AbortController().signal,
  };
}
