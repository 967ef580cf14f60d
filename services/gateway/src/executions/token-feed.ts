import { tokenNotices } from '@greenroom/contracts';
import type { Bus } from '@greenroom/platform';
import { MIB } from '@greenroom/workflow';

/** Holds a run's tokens for one reader. A reader that falls this far behind misses some, and reads the span instead. */
const MAX_HELD = MIB;

export class TokenFeed {
  readonly close: () => void;
  private held = '';

  constructor(bus: Bus, executionId: string, onToken: () => void) {
    this.close = bus.listen(tokenNotices(executionId), ({ tokenJson }) => {
      if (this.held.length < MAX_HELD) this.held += `event: token\ndata: ${tokenJson}\n\n`;
      onToken();
    });
  }

  /** As server-sent events. They have no id, so a stream resumes from the last line of the log. */
  take(): string[] {
    const { held } = this;
    this.held = '';
    return held ? [held] : [];
  }
}
