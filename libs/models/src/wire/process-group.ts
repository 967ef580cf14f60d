/** Ends a process that was started detached, and all that it started. */
export function endGroup(leader: number | undefined): void {
  try {
    if (leader !== undefined) process.kill(-leader, 'SIGKILL');
  } catch {
    // Its whole group has ended.
  }
}
