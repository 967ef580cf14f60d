import { randomUUID } from 'node:crypto';
import { registry, tests } from '@greenroom/contracts';
import { Database, isUuid, Peers, Refusal, RpcController } from '@greenroom/platform';
import { isSealed, type StoredCase, type TestCase } from '@greenroom/scoring';
import { decodeAs, encode } from '@greenroom/workflow';
import { HEAD_COLUMNS, headOf, type HeadRow } from '../results/test-run-head.js';
import { caseId, noSuchCase } from './case-id.js';

interface CaseRow {
  id: string;
  workflow_id: string;
  case_json: string;
  created_at: Date;
  updated_at: Date;
}

@RpcController(tests.TestServiceService)
export class CasesController {
  constructor(
    private readonly database: Database,
    private readonly peers: Peers,
  ) {}

  async createCase({ workflowId, caseJson }: tests.CreateCaseRequest): Promise<tests.CreateCaseResponse> {
    await this.requireWorkflow(workflowId);
    const id = randomUUID();
    await this.database.query(
      'insert into tests.cases (id, case_json, name_json, tags_json, disabled, sealed, workflow_id) values ($1, $2, $3, $4, $5, $6, $7)',
      [id, ...cellsOf(decodeAs<TestCase>(caseJson)), workflowId],
    );
    return this.getCase({ id });
  }

  async updateCase({ id, caseJson, merge }: tests.UpdateCaseRequest): Promise<tests.UpdateCaseResponse> {
    await this.database.transaction(async (sql) => {
      const [row] = await sql.query<CaseRow>('select case_json from tests.cases where id = $1 for update', [
        caseId(id),
      ]);
      if (!row) throw noSuchCase();
      const testCase = { ...(merge && decodeAs<TestCase>(row.case_json)), ...decodeAs<TestCase>(caseJson) };
      await sql.query(
        'update tests.cases set case_json = $2, name_json = $3, tags_json = $4, disabled = $5, sealed = $6, updated_at = now() where id = $1',
        [id, ...cellsOf(testCase)],
      );
    });
    return this.getCase({ id });
  }

  async getCase({ id }: tests.GetCaseRequest): Promise<tests.GetCaseResponse> {
    const [row] = await this.database.query<CaseRow>('select * from tests.cases where id = $1', [caseId(id)]);
    if (!row) throw noSuchCase();
    const [last] = await this.database.query<HeadRow>(
      `select ${HEAD_COLUMNS} from tests.runs r where case_id = $1 and state = 'ended' order by number desc limit 1`,
      [id],
    );
    const head = last && headOf(last);
    const stored: StoredCase = {
      id,
      processId: row.workflow_id,
      ...decodeAs<TestCase>(row.case_json),
      createdAt: row.created_at.toISOString(),
      updatedAt: row.updated_at.toISOString(),
      lastRun: head
        ? {
            id: head.id,
            status: head.status,
            completedAt: head.completedAt,
            durationSeconds: head.durationSeconds,
            executionId: head.executionId,
          }
        : null,
    };
    return { storedCaseJson: encode(stored) };
  }

  async listCases({ workflowId, page, pageSize }: tests.ListCasesRequest): Promise<tests.ListCasesResponse> {
    await this.requireWorkflow(workflowId);
    const rows = await this.database.query<{ id: string }>(
      'select id from tests.cases where workflow_id = $1 order by number',
      [workflowId],
    );
    return { ids: rows.slice((page - 1) * pageSize, page * pageSize).map(({ id }) => id), total: rows.length };
  }

  async deleteCase({ id }: tests.DeleteCaseRequest): Promise<tests.DeleteCaseResponse> {
    const deleted = await this.database.query('delete from tests.cases where id = $1 returning id', [caseId(id)]);
    if (deleted.length === 0) throw noSuchCase();
    return {};
  }

  async deleteWorkflowCases({
    workflowId,
  }: tests.DeleteWorkflowCasesRequest): Promise<tests.DeleteWorkflowCasesResponse> {
    await this.database.query('delete from tests.cases where workflow_id = $1', [workflowId]);
    return {};
  }

  private async requireWorkflow(workflowId: string): Promise<void> {
    const lookups = isUuid(workflowId) ? [{ workflowId, edition: registry.Edition.EDITION_DEPLOYED }] : [];
    const { resolutions } = await this.peers.registry.resolve({ lookups });
    if (!resolutions[0]?.found) throw new Refusal('not-found', 'there is no workflow with that id');
  }
}

function cellsOf(testCase: TestCase): unknown[] {
  const { name, tags = [], disabled = false } = testCase;
  return [encode(testCase), encode(name), tags.map((tag) => encode(tag)), disabled, isSealed(testCase)];
}
