import { TRACES_STORED, type bus } from '@greenroom/contracts';
import { batched, Bus, columnsOf, Database } from '@greenroom/platform';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';

/** A run is owed nothing more once the collector has confirmed its whole trace. */
@Injectable()
export class Confirmations implements OnApplicationBootstrap {
  private readonly confirm = batched(async (messages: bus.TracesStored[]) => {
    // The count tells this ending from an earlier one of a run that has since been resumed.
    await this.database.frequent.query(
      `with settled as (
         delete from scheduler.active where execution_id = any(array(
           select execution_id from scheduler.active
           where execution_id = any($1::uuid[]) and (execution_id, trace_logs) in (select * from unnest($1, $2::int[]))
           order by execution_id for update
         ))
         returning execution_id
       )
       insert into scheduler.unfiled select * from settled`,
      columnsOf(
        messages.flatMap(({ traces }) => traces),
        (trace) => trace.executionId,
        (trace) => trace.logs,
      ),
    );
    return [];
  });

  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  onApplicationBootstrap(): void {
    this.bus.read(TRACES_STORED, { concurrency: 64, handle: this.confirm });
  }
}
