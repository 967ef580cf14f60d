import { mutationReportSchema, testMutants, type Laboratory, type MutationReport } from '@greenroom/mutation';
import { catalog } from '@greenroom/nodes';
import { Lifetime, Peers, Refusal, unlessMissing } from '@greenroom/platform';
import { Workflows } from '@greenroom/runs';
import { caseRecordSchema, splitRows, type StoredCase, type TestCase } from '@greenroom/scoring';
import { decodeAs, encode, type Bundle } from '@greenroom/workflow';
import { Controller } from '@nestjs/common';
import { z } from 'zod';
import { Checked, patienceOf, route, Route, type Call } from '../http/route.js';
import { TestRuns } from '../testing/test-runs.service.js';

const mutate = route({
  method: 'POST',
  path: '/workflows/:id/mutation-test',
  summary: "Change the draft in small ways, and say which changes the workflow's test cases do not notice",
  description:
    'Always sealed. It replies when it is done, and stops if you hang up. Nothing is added to the cases or their statistics.',
  access: 'editor',
  body: z.strictObject({ tags: z.array(z.string()).min(1).optional().describe('Only the cases with any of these') }),
  replies: { 200: mutationReportSchema },
});

const RECORD_KEYS = Object.keys(caseRecordSchema.shape);

@Controller()
export class MutationController {
  constructor(
    private readonly peers: Peers,
    private readonly workflows: Workflows,
    private readonly testRuns: TestRuns,
    private readonly lifetime: Lifetime,
  ) {}

  @Route(mutate)
  async testMutants(
    @Checked() { params: { id }, body: { tags }, caller, reply }: Call<typeof mutate>,
  ): Promise<MutationReport> {
    const { bundleJson } = await this.workflows.resolve(id, 'draft');
    const cases = (await this.casesOf(id)).filter(
      (testCase) => !testCase.disabled && (tags?.some((tag) => testCase.tags?.includes(tag)) ?? true),
    );
    if (cases.length === 0) throw new Refusal('unprocessable', 'no enabled test case was selected');

    const signal = patienceOf(reply, this.lifetime.signal);
    const lab = { catalog, signal, test: this.tester(caller.name) };
    return testMutants(decodeAs<Bundle>(bundleJson), cases.flatMap(splitRows), lab).catch((error: unknown) => {
      throw signal.aborted ? new Refusal('unavailable', 'the gateway is stopping; try again shortly') : error;
    });
  }

  /** Each mutant is a batch of its own, of a workflow that is not stored. */
  private tester(startedBy: string): Laboratory['test'] {
    return async (bundle, cases, watcher) => {
      const suite = { bundleJson: encode(bundle), casesJson: cases.map((testCase) => encode(testCase)) };
      const { batchId } = await this.peers.tests.startBatch({ suite, startedBy, parallel: false });
      if (!(await this.testRuns.waitFor(batchId, watcher.signal))) return;
      const { items } = await this.testRuns.list({ batchId }, { skip: 0, limit: Infinity, withExecutions: false });
      let at = 0;
      for await (const testRun of items) watcher.onTestRun(testRun, at++);
    };
  }

  private async casesOf(workflowId: string): Promise<TestCase[]> {
    const cases: TestCase[] = [];
    for (const id of (await this.peers.tests.listCases({ workflowId, page: 1, pageSize: 2 ** 31 - 1 })).ids) {
      const found = await unlessMissing(this.peers.tests.getCase({ id, justListed: true }));
      const fields =
        found &&
        Object.entries(decodeAs<StoredCase>(found.storedCaseJson)).filter(([key]) => !RECORD_KEYS.includes(key));
      if (fields) cases.push(Object.fromEntries(fields) as TestCase);
    }
    return cases;
  }
}
