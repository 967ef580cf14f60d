import type { V1Pod } from '@kubernetes/client-node';

/**
 * `waiting` is no error. `stuck` may still mend, as when a registry is down for a moment.
 * Another pod would be `failed` in the same way, but may do better than one that was `lost`.
 */
export interface PodState {
  readonly verdict: 'waiting' | 'stuck' | 'failed' | 'lost';
  /** Kubernetes' reason, then its message. */
  readonly reason: string;
}

const WAITING_VERDICTS: Readonly<Record<string, PodState['verdict']>> = {
  InvalidImageName: 'failed',
  ErrImageNeverPull: 'failed',
  ErrImagePull: 'stuck',
  ImagePullBackOff: 'stuck',
  CreateContainerConfigError: 'stuck',
  CreateContainerError: 'stuck',
};

export const DELETED: PodState = { verdict: 'lost', reason: 'its pod was deleted' };

const state = (verdict: PodState['verdict'], reason?: string, message?: string): PodState => ({
  verdict,
  reason: [reason, message?.trim()].filter(Boolean).join(': '),
});

export function stateOf({ metadata, status = {} }: V1Pod): PodState {
  const { phase, conditions = [], initContainerStatuses = [], containerStatuses = [] } = status;
  const containers = [...initContainerStatuses, ...containerStatuses].map((container) => container.state ?? {});

  // This shows before the phase changes.
  if (containers.some(({ terminated }) => terminated?.reason === 'OOMKilled'))
    return state('failed', 'OOMKilled', 'it needed more memory than its limit');
  if (phase === 'Failed' && status.reason) return state('lost', status.reason, status.message);
  if (metadata?.deletionTimestamp) return DELETED;

  const exit =
    containerStatuses.find((container) => container.state?.terminated)?.state?.terminated ??
    containers.find(({ terminated }) => terminated?.exitCode)?.terminated;
  // Node's own limit on its heap can come before the kernel's. The message is the end of the log.
  if (exit?.message?.includes('JavaScript heap out of memory'))
    return state('failed', 'OutOfMemory', 'its JavaScript heap is full');
  if (exit) return state('lost', `${exit.reason ?? 'Terminated'} (exit code ${exit.exitCode})`, exit.message);

  const waiting = containers.find((container) => container.waiting?.reason)?.waiting;
  if (waiting?.reason) return state(WAITING_VERDICTS[waiting.reason] ?? 'waiting', waiting.reason, waiting.message);

  const unmet = ['PodScheduled', 'ContainersReady']
    .map((type) => conditions.find((condition) => condition.type === type))
    .find((condition) => condition?.status === 'False');
  if (unmet) return state('waiting', unmet.reason, unmet.message);
  return phase === 'Running' ? state('waiting', phase, 'it has not connected yet') : state('waiting', 'Pending');
}
