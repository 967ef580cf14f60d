import { verdictStatusSchema } from '@greenroom/scoring';

/** The columns of a Summary, over rows of `tests.runs`. */
export const TALLY = [
  'count(*)::int as total',
  ...verdictStatusSchema.options.map((status) => `count(*) filter (where status = '${status}')::int as ${status}`),
].join(', ');
