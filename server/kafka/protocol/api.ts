import { ByteReader, ByteWriter } from "./bytes";
import {
  type Codec,
  type Fields,
  int16,
  int32,
  type Struct,
  skipTaggedFields,
  string,
  struct,
} from "./codec";

/** One version of one Kafka request. */
export interface Api<Request, Reply> {
  name: string;
  key: number;
  version: number;
  flexible: boolean;
  request: Codec<Request>;
  reply: Codec<Reply>;
}

export type ReplyOf<A extends { reply: Codec<unknown> }> = ReturnType<A["reply"]["read"]>;

export function defineApi<Request extends Fields, Reply extends Fields>(api: {
  name: string;
  key: number;
  version: number;
  flexible?: true;
  request: Request;
  reply: Reply;
}): Api<Struct<Request>, Struct<Reply>> {
  return {
    ...api,
    flexible: api.flexible ?? false,
    request: struct(api.request),
    reply: struct(api.reply),
  };
}

const RequestHeader = struct({
  size: int32,
  key: int16,
  version: int16,
  correlationId: int32,
  clientId: string,
});

export function encodeRequest<Request>(
  api: Api<Request, unknown>,
  request: Request,
  sender: { correlationId: number; clientId: string },
): Buffer {
  const to = new ByteWriter();
  RequestHeader.write(to, { size: 0, key: api.key, version: api.version, ...sender }, false);
  if (api.flexible) to.unsignedVarint(0);
  api.request.write(to, request, api.flexible);
  to.data.writeInt32BE(to.length - 4, 0);
  return to.finish();
}

/** `frame` starts at the correlation id. */
export function decodeReply<Reply>(api: Api<unknown, Reply>, frame: Buffer): Reply {
  const from = new ByteReader(frame, 4);
  if (api.flexible) skipTaggedFields(from);
  return api.reply.read(from, api.flexible);
}
