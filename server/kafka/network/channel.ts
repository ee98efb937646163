import net from "node:net";
import tls from "node:tls";
import { WeirError } from "@/lib/errors";
import { type Api, decodeReply, encodeRequest } from "@/server/kafka/protocol/api";
import type { KafkaSettings } from "@/server/kafka/types";
import { type Address, formatAddress } from "./address";
import { explainFailure, type Stage } from "./explain-failure";
import { FrameSplitter } from "./frames";

const LARGEST_GREETING_BYTES = 64 * 1024;
const LARGEST_REPLY_BYTES = 256 * 1024 * 1024;
const TLS_ALERT_BYTE = 0x15;

interface AwaitedReply {
  correlationId: number;
  timer: NodeJS.Timeout;
  resolve(frame: Buffer): void;
  reject(error: WeirError): void;
}

/** One socket to one broker, which answers in order. Any failure ends it for good. */
export class Channel {
  private readonly socket: net.Socket;
  private readonly awaited: AwaitedReply[] = [];
  private stage: Stage = "dialling";
  private correlationId = 0;
  private failure: WeirError | undefined;

  constructor(
    readonly address: Address,
    private readonly settings: KafkaSettings,
    private readonly clientId: string,
    private readonly onClose: () => void,
  ) {
    const { host, port } = address;
    const servername = net.isIP(host) ? undefined : host;
    this.socket = settings.tls
      ? tls.connect({ host, port, servername, ca: settings.tls.ca })
      : net.connect({ host, port });
    // Only a request's timer keeps the process alive, so an idle socket never does.
    this.socket.setNoDelay(true).setKeepAlive(true, 60_000).unref();

    const frames = new FrameSplitter({
      acceptSize: (size) => this.acceptSize(size),
      onFrame: (frame) => this.deliver(frame),
    });
    this.socket
      .on("connect", () => {
        this.stage = settings.tls ? "securing" : "greeting";
      })
      .on("secureConnect", () => {
        this.stage = "greeting";
      })
      .on("data", (chunk) => frames.push(chunk))
      .on("error", (error: NodeJS.ErrnoException) => this.fail(error.code ?? "CLOSED", error))
      .on("end", () => this.fail("CLOSED"))
      .on("close", () => this.fail("CLOSED"));
  }

  get isOpen(): boolean {
    return this.failure === undefined;
  }

  get isIdle(): boolean {
    return this.awaited.length === 0;
  }

  async send<Request, Reply>(
    api: Api<Request, Reply>,
    request: Request,
    timeoutMs: number,
  ): Promise<Reply> {
    if (this.failure) throw this.failure;
    this.correlationId = (this.correlationId + 1) % 2 ** 31;
    const { correlationId, clientId } = this;
    const encoded = this.translate(api, "invalid", () =>
      encodeRequest(api, request, { correlationId, clientId }),
    );
    const frame = await new Promise<Buffer>((resolve, reject) => {
      // A late reply would block all behind it, so a time-out ends the socket.
      const timer = setTimeout(() => this.fail("TIMEOUT"), timeoutMs);
      this.awaited.push({ correlationId, timer, resolve, reject });
      this.socket.write(encoded);
    });
    return this.translate(api, "internal", () => decodeReply(api, frame));
  }

  /** Rejects every request in flight with `reason`. */
  close(reason: WeirError): void {
    if (this.failure) return;
    this.failure = reason;
    this.socket.destroy();
    for (const reply of this.awaited.splice(0)) {
      clearTimeout(reply.timer);
      reply.reject(reason);
    }
    this.onClose();
  }

  private translate<T>(api: { name: string }, kind: "invalid" | "internal", convert: () => T): T {
    try {
      return convert();
    } catch (cause) {
      const where = formatAddress(this.address);
      const message =
        kind === "invalid"
          ? `A name or number is too large for Kafka's ${api.name} request.`
          : `Kafka at ${where} sent a ${api.name} reply that Weir cannot read.`;
      throw new WeirError(kind, message, { cause });
    }
  }

  private acceptSize(size: number): boolean {
    const largest = this.stage === "greeting" ? LARGEST_GREETING_BYTES : LARGEST_REPLY_BYTES;
    if (size < 4 || size > largest) {
      this.fail(size >>> 24 === TLS_ALERT_BYTE ? "TLS_ALERT" : "NOT_KAFKA");
    }
    return this.isOpen;
  }

  private deliver(frame: Buffer): void {
    const reply = this.awaited[0];
    if (reply?.correlationId !== frame.readInt32BE(0)) {
      this.fail("NOT_KAFKA");
      return;
    }
    this.awaited.shift();
    this.stage = this.stage === "greeting" ? "greeted" : "working";
    clearTimeout(reply.timer);
    reply.resolve(frame);
  }

  private fail(code: string, cause?: unknown): void {
    if (this.failure) return;
    this.close(explainFailure(this.address, this.settings, { stage: this.stage, code, cause }));
  }
}
