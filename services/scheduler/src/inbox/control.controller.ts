import { INBOX, scheduler } from '@greenroom/contracts';
import { Bus, Database, Refusal, RpcController } from '@greenroom/platform';
import { executionId as checkedId } from '../queue/active-run.js';
import { Dispatcher } from '../queue/dispatcher.service.js';
import { cancel, pause, resume } from './control.js';

const ACTIONS = {
  [scheduler.Action.ACTION_UNSPECIFIED]: undefined,
  [scheduler.Action.ACTION_CANCEL]: cancel,
  [scheduler.Action.ACTION_PAUSE]: pause,
  [scheduler.Action.ACTION_RESUME]: resume,
};

@RpcController(scheduler.SchedulerServiceService)
export class ControlController {
  constructor(
    private readonly database: Database,
    private readonly dispatcher: Dispatcher,
    private readonly bus: Bus,
  ) {}

  async control({ executionId, action, by }: scheduler.ControlRequest): Promise<scheduler.ControlResponse> {
    const act = ACTIONS[action];
    if (!act) throw new Refusal('invalid', 'no action was given');
    this.dispatcher.dispatch(await this.database.transaction((sql) => act(sql, checkedId(executionId), by)));
    this.bus.announce(INBOX, { executionId });
    return {};
  }
}
