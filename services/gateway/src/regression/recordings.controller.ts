import { buffer } from 'node:stream/consumers';
import { catalog } from '@greenroom/nodes';
import { Lifetime, Peers, Refusal, unlessMissing } from '@greenroom/platform';
import {
  compareRuns,
  comparisonSchema,
  recordRun,
  Unrecordable,
  type Comparison,
  type RecordOptions,
} from '@greenroom/regression';
import { Files, PastRuns, type WholeRun } from '@greenroom/runs';
import { storedCaseSchema, testCaseSchema, type StoredCase, type TestCase } from '@greenroom/scoring';
import { decodeAs, encode } from '@greenroom/workflow';
import { Controller } from '@nestjs/common';
import { z } from 'zod';
import { Checked, patienceOf, route, Route, type Call } from '../http/route.js';

const options = z.strictObject({
  name: testCaseSchema.shape.name.optional(),
  tags: testCaseSchema.shape.tags.describe('["recorded"] by default'),
  keepCredentials: z.boolean().optional().describe('Leaves in the values that look like credentials'),
});

const store = route({
  method: 'POST',
  path: '/test-cases/from-execution/:executionId',
  summary: 'Record a run as a sealed test case of its workflow',
  description: 'Refused with 409 while the run has not ended, and with 422 if it cannot be made to happen again.',
  access: 'editor',
  body: options,
  replies: { 201: storedCaseSchema },
});
const give = route({
  method: 'POST',
  path: '/executions/:id/recording',
  summary: 'Record a run as a sealed test case for a file',
  description: "The case is not stored, and the run's files are written out in it.",
  access: 'editor',
  body: options,
  replies: { 200: testCaseSchema },
});
const compare = route({
  method: 'GET',
  path: '/executions/:id/compare/:otherId',
  summary: 'Compare two ended runs node by node',
  access: 'viewer',
  replies: { 200: comparisonSchema },
});

@Controller()
export class RecordingsController {
  constructor(
    private readonly peers: Peers,
    private readonly lifetime: Lifetime,
    private readonly pastRuns: PastRuns,
    private readonly files: Files,
  ) {}

  @Route(store)
  async recordTestCase(@Checked() { params, body, caller, reply }: Call<typeof store>): Promise<StoredCase> {
    const signal = patienceOf(reply, this.lifetime.signal);
    const past = await this.pastRuns.load(params.executionId, signal);
    const { workflowId } = past.execution;
    if (workflowId === null)
      throw new Refusal('unprocessable', 'the run is of no stored workflow; record it to a file');
    const caseJson = encode(await this.record(past, body, caller.name, signal));
    return decodeAs<StoredCase>((await this.peers.tests.createCase({ workflowId, caseJson })).storedCaseJson);
  }

  @Route(give)
  async recordExecution(@Checked() { params: { id }, body, caller, reply }: Call<typeof give>): Promise<TestCase> {
    const signal = patienceOf(reply, this.lifetime.signal);
    const readFile = async (fileId: string): Promise<Uint8Array | undefined> => {
      const file = await unlessMissing(this.files.open(fileId));
      return file && buffer(file.content);
    };
    return this.record(await this.pastRuns.load(id, signal), { ...body, readFile }, caller.name, signal);
  }

  @Route(compare)
  async compareExecutions(@Checked() { params }: Call<typeof compare>): Promise<Comparison> {
    const load = (id: string): Promise<WholeRun> => this.pastRuns.load(id, this.lifetime.signal);
    return compareRuns(await load(params.id), await load(params.otherId), catalog);
  }

  private record(past: WholeRun, given: RecordOptions, by: string, signal: AbortSignal): Promise<TestCase> {
    const rehearse = this.pastRuns.rehearsing(past.snapshot, by, signal);
    return recordRun(past, { catalog, rehearse }, given).catch((error: unknown) => {
      throw error instanceof Unrecordable
        ? new Refusal('unprocessable', `the run cannot be recorded: ${error.message}`)
        : error;
    });
  }
}
