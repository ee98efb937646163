/** Cuts a byte stream into Kafka's size-prefixed frames, copying each byte at most once. */
export class FrameSplitter {
  private readonly prefix = Buffer.alloc(4);
  private target: Buffer = this.prefix;
  private filled = 0;

  constructor(
    private readonly listener: {
      /** Returning false stops the splitting before anything is allocated. */
      acceptSize(size: number): boolean;
      onFrame(frame: Buffer): void;
    },
  ) {}

  push(chunk: Buffer): void {
    for (let at = 0; at < chunk.length; ) {
      const copied = chunk.copy(this.target, this.filled, at);
      at += copied;
      this.filled += copied;
      if (this.filled < this.target.length) return;

      const complete = this.target;
      this.filled = 0;
      if (complete === this.prefix) {
        const size = complete.readInt32BE(0);
        if (!this.listener.acceptSize(size)) return;
        this.target = Buffer.allocUnsafe(size);
      } else {
        this.target = this.prefix;
        this.listener.onFrame(complete);
      }
    }
  }
}
