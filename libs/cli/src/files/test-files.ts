import { dirname, isAbsolute, join } from 'node:path';
import { casesOf, testFileSchema, type TestCase } from '@greenroom/scoring';
import { parseShape, shapeIssues } from '@greenroom/workflow';
import { Unusable } from '../exit.js';
import { findTestFiles } from './find-test-files.js';
import { SourceFile } from './source-file.js';
import { WORKFLOW_FILE, WorkflowFiles, type WorkflowFile } from './workflow-files.js';

export interface Suite {
  readonly file: SourceFile;
  readonly workflow: WorkflowFile;
  /** `position` is the case's place in the file's `tests`. */
  readonly cases: readonly { readonly testCase: TestCase; readonly position: number }[];
}

/** Reads every test file under the paths, and its workflow. Rejects with the problems of all of them. */
export async function loadSuites(paths: readonly string[]): Promise<Suite[]> {
  const workflows = new WorkflowFiles();
  const suites: Suite[] = [];
  const faults = new Set<string>();
  for (const path of await findTestFiles(paths)) {
    try {
      suites.push(await loadSuite(path, workflows));
    } catch (error) {
      if (!(error instanceof Unusable)) throw error;
      for (const line of error.lines) faults.add(line);
    }
  }
  if (faults.size > 0) throw new Unusable([...faults]);
  return suites;
}

async function loadSuite(path: string, workflows: WorkflowFiles): Promise<Suite> {
  if (WORKFLOW_FILE.test(path)) throw new Unusable([`${path}: this is a workflow; name its test file, or a folder`]);
  const file = await SourceFile.read(path);
  const { data, error } = parseShape(testFileSchema, file.document);
  if (!data) {
    throw new Unusable(
      shapeIssues(error).map(
        ({ location, message }) => `${file.where(location)}: ${location.length > 0 ? '' : 'a test file '}${message}`,
      ),
    );
  }

  const target = isAbsolute(data.workflow) ? data.workflow : join(dirname(path), data.workflow);
  const workflow = await workflows.load(target).catch((cause: unknown) => {
    if (!(cause instanceof Unusable)) throw cause;
    throw new Unusable(cause.lines.map((line) => `${file.where(['workflow'])}: cannot read its workflow: ${line}`));
  });
  return { file, workflow, cases: casesOf(data).map((testCase, position) => ({ testCase, position })) };
}
