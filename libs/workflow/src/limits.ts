export const MIB = 1024 * 1024;

/** Input past one of these is refused by name. */
export const LIMITS = {
  /** A request, a node's output or a rendered template. A loop's results may be larger. */
  valueBytes: 16 * MIB,
  fileBytes: 100 * MIB,
  /** One value of a node's state, with its key. */
  stateValueBytes: MIB,
  nesting: 200,
  nodes: 2_000,
  edges: 20_000,
  loopItems: 100_000,
  subWorkflowDepth: 20,
  /** Keeps a timer inside the range of dates. */
  timerSeconds: 100 * 365 * 86_400,
} as const;
