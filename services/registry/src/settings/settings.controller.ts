import type { ConnectionDocument } from '@greenroom/connections';
import { registry } from '@greenroom/contracts';
import { columnsOf, Database, Refusal, RpcController, unlessMissing } from '@greenroom/platform';
import { decode, decodeAs, encode, objectOf, preview, type JsonObject } from '@greenroom/workflow';
import { findConnection } from '../connections/connection.entity.js';

@RpcController(registry.RegistryServiceService)
export class SettingsController {
  constructor(private readonly database: Database) {}

  async getSettings(): Promise<registry.GetSettingsResponse> {
    const rows = await this.database.query<{ key: string; value_json: string }>('select * from registry.settings');
    return { settingsJson: encode(objectOf(rows.map(({ key, value_json }) => [key, decode(value_json)]))) };
  }

  async changeSettings({ settingsJson }: registry.ChangeSettingsRequest): Promise<registry.ChangeSettingsResponse> {
    const settings = decodeAs<JsonObject>(settingsJson);
    const judge = settings.workflow_test_judge_llm_config_id;
    if (typeof judge === 'string') await this.requireModel(judge);
    await this.database.query(
      `insert into registry.settings select * from unnest($1::text[], $2::text[])
       on conflict (key) do update set value_json = excluded.value_json`,
      columnsOf(
        Object.entries(settings),
        ([key]) => key,
        ([, value]) => encode(value),
      ),
    );
    return {};
  }

  private async requireModel(idOrName: string): Promise<void> {
    const found = await unlessMissing(findConnection(this.database.orm.manager, idOrName));
    if (found && decodeAs<ConnectionDocument>(found.shownJson).type === 'model') return;
    throw new Refusal('unprocessable', `no connection of type model has the id or name ${preview(idOrName)}`);
  }
}
