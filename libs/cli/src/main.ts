import { createRequire } from 'node:module';
import { Command, CommanderError, Option } from 'commander';
import type { Backend } from './backend/backend.js';
import type { RunOptions } from './commands/run.js';
import type { ServeOptions } from './commands/serve.js';
import type { TestOptions } from './commands/test.js';
import type { ValidateOptions } from './commands/validate.js';
import { EXIT, Unusable, type ExitStatus } from './exit.js';
import { printable, stderr } from './output/terminal.js';

// Each command is imported when it is chosen, so that none pays for what another needs.

const { version } = createRequire(import.meta.url)('../package.json') as { version: string };
const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const SERVER_OPTION = ['--server <url>', 'do it on that server, with the key in GREENROOM_API_KEY'] as const;
const CONNECTIONS_OPTION = new Option(
  '--connections <file>',
  'where connections come from (default: greenroom.connections.yaml beside the workflow)',
).conflicts('server');
interface Where {
  readonly connections?: string;
  readonly server?: string;
}

const program = new Command('greenroom')
  .description('Workflows that can be tested like code')
  .version(version)
  .showHelpAfterError('(add --help to see the usage)')
  .configureOutput({ outputError: (text, write) => write(text.split('\n').map(printable).join('\n')) })
  .exitOverride();

program
  .command('validate')
  .description('find every problem in a workflow')
  .argument('<file>', 'a workflow file')
  .option('--json', 'print {valid, problems}')
  .option(...SERVER_OPTION)
  .action(async (file: string, options: ValidateOptions & Where) => {
    const { validate } = await import('./commands/validate.js');
    await onBackend(options, (backend) => validate(file, options, backend));
  });

program
  .command('run')
  .description('run a workflow once, and print its spans, logs and output')
  .argument('<file>', 'a workflow file')
  .option('--input <json>', "the trigger's output, or @FILE to read it from a JSON or YAML file", '{}')
  .option('--file <key=path>', 'put a file in the input under that key; repeat it for more', collect)
  .option('--trigger <id>', 'the trigger that fires, if there are several')
  .option('--answer <node=json>', 'what to say at an approval or input; repeat it for more', collect)
  .option('--files-dir <dir>', 'where written files go (default: a new folder in .greenroom/files)')
  .option('--json', 'print the execution')
  .addOption(CONNECTIONS_OPTION)
  .option(...SERVER_OPTION)
  .action(async (file: string, options: RunOptions & Where) => {
    const { run } = await import('./commands/run.js');
    await onBackend(options, (backend) => run(file, options, backend));
  });

program
  .command('test')
  .description('run test files, and print their results and coverage')
  .argument('[paths...]', 'test files, or folders to search for them', ['.'])
  .option('--tag <tag>', 'run only the cases with this tag; repeat it to add others', collect)
  .option('--sealed', 'let no node reach outside, whatever the cases say')
  .option('--junit <file>', 'also write the results as JUnit XML')
  .option('--json', 'print the report')
  .addOption(CONNECTIONS_OPTION)
  .option(...SERVER_OPTION)
  .action(async (paths: string[], options: TestOptions & Where) => {
    const { test } = await import('./commands/test.js');
    await onBackend(options, (backend) => test(paths, options, backend));
  });

program
  .command('serve')
  .description('run all services, on DATABASE_URL and NATS_URL or on private servers')
  .option('--port <n>', 'the port of the API', '8080')
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .option('--data-dir <dir>', 'where the private servers and the generated keys are kept', '.greenroom/data')
  .option('--examples <dir>', 'on the first start, deploy the workflows that have tests there')
  .action(async (options: ServeOptions) => {
    const { serve } = await import('./commands/serve.js');
    process.exitCode = await serve(options);
  });

async function onBackend(
  { server, connections }: Where,
  command: (backend: Backend) => Promise<ExitStatus>,
): Promise<void> {
  const backend =
    server === undefined
      ? new (await import('./backend/offline-backend.js')).OfflineBackend(connections)
      : new (await import('./server/server-backend.js')).ServerBackend(server);
  try {
    process.exitCode = await command(backend);
  } finally {
    await backend.close();
  }
}

function complain(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.unusable;
    return;
  }
  const cause = error instanceof Error ? error.message : String(error);
  for (const line of error instanceof Unusable ? error.lines : [`greenroom: ${cause}`]) stderr.print(line);
  process.exitCode = EXIT.unusable;
}

process.on('uncaughtException', (error) => {
  complain(error);
  process.exit();
});
await program.parseAsync().catch(complain);
