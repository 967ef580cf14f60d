import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, extname, relative, resolve, sep } from 'node:path';
import { testFileSchema, type TestCase } from '@greenroom/scoring';
import { encode, parseShape, shapeIssues, type Json } from '@greenroom/workflow';
import { stringify } from 'yaml';
import { Unusable, unusablePath } from '../exit.js';
import { SourceFile } from '../files/source-file.js';
import { WORKFLOW_FILE } from '../files/workflow-files.js';
import { withCase } from './append-case.js';

const TEST_FILE = /\.test\.(ya?ml|json)$/i;
const EXTENSIONS = ['yaml', 'yml', 'json'];

/** Where a recording goes. It is checked first, so that no real run is made for nothing. */
export class TestFile {
  private constructor(
    readonly path: string,
    private readonly emptyText: string,
  ) {}

  /** The workflow's own: the one beside it, or else a new one. */
  static pathFor(workflow: string): string {
    const stem = WORKFLOW_FILE.test(workflow)
      ? workflow.replace(WORKFLOW_FILE, '')
      : workflow.slice(0, -extname(workflow).length || undefined);
    return existing(`${stem}.test`) ?? `${stem}.test.yaml`;
  }

  static async open(path: string, given: string | undefined): Promise<TestFile> {
    if (!TEST_FILE.test(path)) throw new Unusable([`--to ${path}: a test file is named NAME.test.yaml, .yml or .json`]);
    if (existsSync(path)) {
      const file = await SourceFile.read(path);
      const { data, error } = parseShape(testFileSchema, file.document);
      if (!data)
        throw new Unusable(shapeIssues(error).map(({ location, message }) => `${file.where(location)}: ${message}`));
      if (given !== undefined && resolve(dirname(path), data.workflow) !== resolve(given))
        throw new Unusable([`${path} tests ${data.workflow}, not ${given}; name another file with --to`]);
      return new TestFile(path, '');
    }
    const workflow = given ?? existing(path.replace(TEST_FILE, '.workflow'));
    if (workflow === undefined) throw new Unusable([`${path} is new, so name its workflow's file with --workflow`]);
    const empty = {
      workflow: relative(dirname(path), workflow)
        .replaceAll(sep, '/')
        .replace(/^(?!\.\.\/)/, './'),
      tests: [],
    };
    return new TestFile(path, isJson(path) ? `${encode(empty, 2)}\n` : stringify(empty));
  }

  /** Leaves all that the file holds as it is. */
  async add(testCase: TestCase): Promise<void> {
    const { path } = this;
    try {
      const text = existsSync(path) ? await readFile(path, 'utf8') : this.emptyText;
      const longer = withCase(text, testCase as Json, isJson(path));
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, longer);
    } catch (error) {
      throw unusablePath(path, error);
    }
  }
}

function existing(stem: string): string | undefined {
  return EXTENSIONS.map((extension) => `${stem}.${extension}`).find((path) => existsSync(path));
}

function isJson(path: string): boolean {
  return /\.json$/i.test(path);
}
