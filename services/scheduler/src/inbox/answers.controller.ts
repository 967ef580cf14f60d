import { INBOX, scheduler } from '@greenroom/contracts';
import { checkAnswer } from '@greenroom/nodes';
import { Bus, Database, Refusal, RpcController } from '@greenroom/platform';
import { decode, preview } from '@greenroom/workflow';
import { executionId as checkedId, lockRuns, noSuchExecution } from '../queue/active-run.js';
import { wake } from '../queue/admit.js';
import { Dispatcher } from '../queue/dispatcher.service.js';
import { post } from './inbox.js';
import { IS_OPEN, waitOf, type WaitRow } from './waits.js';

@RpcController(scheduler.SchedulerServiceService)
export class AnswersController {
  constructor(
    private readonly database: Database,
    private readonly dispatcher: Dispatcher,
    private readonly bus: Bus,
  ) {}

  async answer({ executionId, nodeId, answerJson, by }: scheduler.AnswerRequest): Promise<scheduler.AnswerResponse> {
    const notWaiting = new Refusal('conflict', `the run is not waiting for an answer at ${preview(nodeId)}`);
    const wait = await this.findWait(checkedId(executionId), nodeId);
    if (!wait) throw notWaiting;
    const answer = decode(answerJson);
    const fault = await checkAnswer(waitOf(wait), answer);
    if (fault !== undefined) throw new Refusal('unprocessable', `the answer does not fit: ${fault}`);

    const ready = await this.database.transaction(async (sql) => {
      const [run] = await lockRuns(sql, [executionId]);
      // Deleting the wait is what takes the answer: of two that race, one finds nothing left.
      const taken = await sql.query(
        `delete from scheduler.waits where execution_id = $1 and task = $2 and number = $3 and ${IS_OPEN} returning task`,
        [executionId, wait.task, wait.number],
      );
      if (!run || run.wanted === 'cancel' || taken.length === 0) throw notWaiting;
      await post(sql, executionId, { type: 'answer', task: wait.task, answer, by });
      return run.state === 'parked' ? wake(sql, [executionId]) : [];
    });
    this.dispatcher.dispatch(ready);
    this.bus.announce(INBOX, { executionId });
    return {};
  }

  /** Where several iterations wait at one node, its id names the one that has waited longest. */
  private async findWait(executionId: string, nodeId: string): Promise<WaitRow | undefined> {
    const [row] = await this.database.query<WaitRow | { task: null }>(
      `select w.* from scheduler.executions e
       left join scheduler.waits w on w.execution_id = e.id and $2 in (w.node_id, w.task) and ${IS_OPEN}
       where e.id = $1 order by w.number limit 1`,
      [executionId, nodeId.replaceAll('\0', ' ')],
    );
    if (!row) throw noSuchExecution();
    return row.task === null ? undefined : row;
  }
}
