import type { Connection, Submittable } from "pg";
import { WeirError } from "@/lib/errors";
import type { SqlCell, SqlColumn } from "@/lib/schemas/sql";
import { readBinaryTextArray, resultTypeOf } from "./result-cells";

export interface CappedResult {
  columns: SqlColumn[];
  rows: SqlCell[][];
  truncated: boolean;
  command: string;
}

const MAX_RESULT_BYTES = 32 * 2 ** 20;
const DATA_ROW = "D".charCodeAt(0);

/**
 * One statement whose rows are capped and exact. `pg` can ask for binary only for all columns, and
 * then decodes them as UTF-8, so this writes its own Bind and reads rows off the socket.
 */
export class CappedQuery implements Submittable {
  readonly done: Promise<CappedResult>;
  private readonly result: CappedResult = { columns: [], rows: [], truncated: false, command: "" };
  private settle = (_error?: Error) => {};
  private readers: ((bytes: Buffer) => SqlCell)[] = [];
  private binaryColumns: boolean[] = [];
  private unread: Buffer[] = [];
  private unreadBytes = 0;
  private wantedBytes = 5;
  private rowBytes = 0;
  private hasSynced = false;

  constructor(
    readonly text: string,
    private readonly maxRows: number,
    private readonly needsBinary: (oid: number) => boolean,
  ) {
    this.done = new Promise((resolve, reject) => {
      this.settle = (error) => (error ? reject(error) : resolve(this.result));
    });
  }

  submit(connection: Connection): void {
    const receive = (chunk: Buffer) => this.receive(chunk);
    const execute = () => this.execute(connection);
    connection.stream.prependListener("data", receive);
    connection.once("rowDescription", (message) => this.describe(message.fields, execute));
    connection.once("noData", execute);
    const stopListening = () => {
      connection.stream.off("data", receive);
      connection.off("noData", execute);
    };
    this.done.then(stopListening, stopListening);

    connection.parse({ name: "", text: this.text, types: [] }, true);
    connection.describe({ type: "S", name: "" }, true);
    connection.flush();
  }

  private describe(fields: { name: string; dataTypeID: number }[], then: () => void): void {
    for (const { name, dataTypeID } of fields) {
      const { name: type, kind, read } = resultTypeOf(dataTypeID);
      const isBinary = this.needsBinary(dataTypeID);
      this.result.columns.push({ name, type, kind });
      this.binaryColumns.push(isBinary);
      this.readers.push(isBinary ? readBinaryTextArray : (bytes) => read(bytes.toString()));
    }
    then();
  }

  private execute(connection: Connection): void {
    // No portal or statement name, no parameters, then a format for each column.
    const bind = Buffer.alloc(13 + 2 * this.binaryColumns.length);
    bind.write("B");
    bind.writeInt32BE(bind.length - 1, 1);
    bind.writeInt16BE(this.binaryColumns.length, 11);
    for (const [index, isBinary] of this.binaryColumns.entries()) {
      bind.writeInt16BE(Number(isBinary), 13 + 2 * index);
    }
    connection.stream.write(bind);
    connection.execute({ portal: "", rows: String(this.maxRows + 1) }, true);
    connection.flush();
  }

  private receive(chunk: Buffer): void {
    this.unread.push(chunk);
    this.unreadBytes += chunk.length;
    if (this.unreadBytes < this.wantedBytes) return;

    let bytes = Buffer.concat(this.unread);
    const sizeOfNext = () => (bytes.length < 5 ? 5 : 1 + bytes.readInt32BE(1));
    while (bytes.length >= sizeOfNext()) {
      if (bytes[0] === DATA_ROW) this.keepRow(bytes.subarray(7, sizeOfNext()));
      bytes = bytes.subarray(sizeOfNext());
    }
    this.unread = [bytes];
    this.unreadBytes = bytes.length;
    this.wantedBytes = sizeOfNext();
  }

  private keepRow(cells: Buffer): void {
    this.rowBytes += cells.length;
    this.result.truncated ||=
      this.result.rows.length === this.maxRows || this.rowBytes > MAX_RESULT_BYTES;
    if (this.result.truncated) return;

    let at = 0;
    const row = this.readers.map((read) => {
      const length = cells.readInt32BE(at);
      at += 4 + Math.max(length, 0);
      return length < 0 ? null : read(cells.subarray(at - length, at));
    });
    this.result.rows.push(row);
  }

  private sync(connection: Connection): void {
    if (!this.hasSynced) connection.sync();
    this.hasSynced = true;
  }

  // `pg` calls the rest as the server's messages arrive.
  handleRowDescription(): void {}
  handleDataRow(): void {}
  handleCopyData(): void {}

  handlePortalSuspended(connection: Connection): void {
    connection.close({ type: "P", name: "" }, true);
    this.sync(connection);
  }

  handleCommandComplete(message: { text: string }, connection: Connection): void {
    this.result.command = message.text;
    this.sync(connection);
  }

  handleEmptyQuery(connection: Connection): void {
    this.sync(connection);
  }

  handleCopyInResponse(): void {
    this.settle(
      new WeirError("invalid", "COPY FROM STDIN needs a client that sends a file. Use psql."),
    );
  }

  handleError(error: Error): void {
    this.settle(error);
  }

  handleReadyForQuery(): void {
    this.settle();
  }
}
