import { loop, node, workflow } from '../test/documents.js';

export const PATIENTLY = { timeoutMs: 180_000, intervalMs: 250 };

/** Draws a number, then keeps its worker for that many seconds, since none of its waits is long enough to park. */
export function busyFor(seconds, settings) {
  const nodes = [
    node('draw', 'function', { code: 'return Math.random()' }, { timeoutSeconds: 120 }),
    ...loop('each', { items: Array.from({ length: seconds }, (_, index) => index) }),
    node('tick', 'wait', { seconds: 1 }),
  ];
  return workflow(nodes, 't>draw>each>tick>eachEnd', { settings: { concurrency: 100, ...settings } });
}

export const approval = () => workflow([node('ok', 'approval')], 't>ok');
export const approve = (api, id) => api.post(`/executions/${id}/answers`, { nodeId: 'ok', answer: { approved: true } });

/** Starts a run of `busyFor`, and gives it once it has drawn its number. */
export async function startBusy(api, workflowId) {
  return api.until(await api.start(workflowId), ({ context }) => 'draw' in context, PATIENTLY);
}
