/** A step of a task's key that encloses others: `child/`, `child#2/`, `each[3]/` or `each#2[3]/`. */
const ENCLOSING = /([^/#[]+)(?:#(\d+))?(?:\[(\d+)\])?\//g;

/** What the keys of the tasks beside this one, in its iteration or its sub-workflow, start with. */
export function frameOf(task: string): string {
  return task.slice(0, task.lastIndexOf('/') + 1);
}

export function idOf(task: string): string {
  return task.slice(task.lastIndexOf('/') + 1);
}

/** What the keys of all the tasks in this one's run of its workflow start with. */
export function workflowOf(task: string): string {
  return /^.*[^\]]\//.exec(task)?.[0] ?? '';
}

/** Orders tasks as a list of mocks is used: by item, and by the tries of what encloses them. Two agents' calls tie. */
export function itemOrder(first: string, second: string): number {
  const others = [...second.matchAll(ENCLOSING)];
  for (const [at, [, id, attempt = 1, index = 0]] of [...first.matchAll(ENCLOSING)].entries()) {
    const [, otherId, otherAttempt = 1, otherIndex = 0] = others[at] ?? [];
    if (id !== otherId) return 0;
    const sign = +attempt - +otherAttempt || +index - +otherIndex;
    if (sign !== 0) return sign;
  }
  return 0;
}

/**
 * The key that a task would have if its run had never been resumed, given how many tries each resumed task left behind.
 * Nothing, if it was part of such a try.
 */
export function renumbered(task: string, abandoned: ReadonlyMap<string, number>): string | undefined {
  let key = '';
  for (const { 1: id = '', 2: attempt = 1, 3: item, index } of task.matchAll(ENCLOSING)) {
    const count = +attempt - (abandoned.get(task.slice(0, index) + id) ?? 0);
    if (count < 1) return undefined;
    key += `${id}${count > 1 ? `#${count}` : ''}${item === undefined ? '' : `[${item}]`}/`;
  }
  return key + idOf(task);
}
