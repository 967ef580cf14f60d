import { Runner, type RunKind } from '@greenroom/engine';
import { catalog, createIo } from '@greenroom/nodes';
import { CONFIG, Peers } from '@greenroom/platform';
import {
  ApprovalLinks,
  Connections,
  Files,
  Packer,
  Programs,
  readJournal,
  Unpacker,
  type StoredJob,
} from '@greenroom/runs';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { ExecutorConfig } from '../executor.config.js';
import { TracePublisher } from '../tracing/trace-publisher.service.js';
import { messagesOf, type HeldLease } from './held-lease.js';
import { RemoteJournal } from './remote-journal.js';

/** Builds the runner for a lease: the run's program and journal, and the ports that a server gives it. */
@Injectable()
export class RunLoader implements OnApplicationShutdown {
  private readonly io: ReturnType<typeof createIo>;
  private readonly linkSigner: ApprovalLinks;

  constructor(
    private readonly peers: Peers,
    private readonly programs: Programs,
    private readonly files: Files,
    private readonly connections: Connections,
    private readonly publisher: TracePublisher,
    @Inject(CONFIG) config: ExecutorConfig,
  ) {
    this.io = createIo({ allowHosts: config.GREENROOM_ALLOW_HOSTS, allowStdio: config.GREENROOM_ALLOW_MCP_STDIO });
    this.linkSigner = new ApprovalLinks(config);
  }

  async load(lease: HeldLease, onAdvance: () => void): Promise<Runner> {
    const { executionId: id, kind, trigger, programHash, jobPacked, commits, inbox, retrace } = lease.terms;
    const { scheduler } = this.peers;
    const unpacker = new Unpacker(scheduler, id);
    const { program } = await lease.persist(() => this.programs.ofRun(programHash));
    const job = await lease.persist(() => unpacker.unpack<StoredJob>(jobPacked));
    const entries = commits > 0 ? await lease.persist(() => readJournal(scheduler, unpacker, id)) : [];

    const journal = new RemoteJournal(lease, new Packer(scheduler, id), this.publisher, onAdvance);
    return new Runner(
      { id, kind: kind as RunKind, program, trigger, ...job },
      {
        catalog,
        journal,
        linkSigner: this.linkSigner,
        connections: (names) => lease.persist(() => this.connections.open(names, kind as RunKind)),
        io: {
          ...this.io,
          saveFile: (file, bytes) => lease.persist(() => this.files.save(id, file, bytes)),
          readFile: (fileId) => lease.persist(() => this.files.read(fileId, id)),
        },
      },
      { entries, inbox: messagesOf(inbox), retrace },
    );
  }

  onApplicationShutdown(): Promise<void> {
    return this.io.close();
  }
}
