import { messageOf } from "@/lib/errors";
import type { RecordLine } from "@/lib/schemas/records";
import type { Page } from "./scan-partition";

export interface Unreadable {
  partition: number;
  reason: string;
}

interface Source {
  partition: number;
  pages: AsyncIterator<Page>;
  page: Page;
  next: number;
}

const NO_PAGE: Page = { lines: [], skipped: 0, reachedTime: 0, isLast: false };

/**
 * Merges partitions' scans by timestamp, keeping each partition's own order. It always reads on
 * in the partition that is furthest behind, so a rare match is shown without scanning the others
 * to their ends first.
 */
export class ScanMerger {
  skipped = 0;
  readonly unreadable: Unreadable[] = [];
  /** Sorted so that the source whose turn it is comes last. */
  private readonly queue: Source[] = [];

  /** `direction` is 1 for oldest first and -1 for newest first. */
  constructor(private readonly direction: 1 | -1) {}

  get isExhausted(): boolean {
    return this.queue.length === 0;
  }

  async start(scans: { partition: number; pages: AsyncIterator<Page> }[]): Promise<void> {
    await Promise.all(scans.map((scan) => this.turnPage({ ...scan, page: NO_PAGE, next: 0 })));
  }

  /** The next lines in order, until a partition needs `readOn`. */
  take(maxLines: number): RecordLine[] {
    const lines: RecordLine[] = [];
    while (lines.length < maxLines) {
      const source = this.queue.at(-1);
      const line = source?.page.lines[source.next];
      if (!source || !line) break;
      lines.push(line);
      source.next++;
      this.queue.pop();
      this.enqueue(source);
    }
    return lines;
  }

  async readOn(): Promise<void> {
    const source = this.queue.pop();
    if (source) await this.turnPage(source);
  }

  private async turnPage(source: Source): Promise<void> {
    try {
      const step = await source.pages.next();
      if (step.done) return;
      this.skipped += step.value.skipped;
      this.enqueue({ ...source, page: step.value, next: 0 });
    } catch (error) {
      this.unreadable.push({ partition: source.partition, reason: messageOf(error) });
    }
  }

  private enqueue(source: Source): void {
    if (source.page.isLast && source.next === source.page.lines.length) return;
    let low = 0;
    for (let high = this.queue.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (this.precedes(source, this.queue[middle] as Source)) low = middle + 1;
      else high = middle;
    }
    this.queue.splice(low, 0, source);
  }

  private precedes(a: Source, b: Source): boolean {
    return this.direction * (timeOf(a) - timeOf(b) || a.partition - b.partition) < 0;
  }
}

function timeOf({ page, next }: Source): number {
  return page.lines[next]?.timestamp ?? page.reachedTime;
}
