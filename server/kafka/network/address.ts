import { WeirError } from "@/lib/errors";

export interface Address {
  host: string;
  port: number;
  /** Present when the cluster gave this address, and the user did not. */
  advertisedBy?: number;
}

export function parseAddress(text: string): Address {
  const [, ipv6, name, port] =
    /^(?:\[([\da-f:.]+)\]|([\w.-]+)):(\d{1,5})$/i.exec(text.trim()) ?? [];
  const host = ipv6 ?? name;
  if (host === undefined || Number(port) < 1 || Number(port) > 65_535) {
    // Someone may have pasted a URL with a login in it.
    const shown = text.replace(/.*@/s, "…@");
    throw new WeirError(
      "invalid",
      `"${shown}" is not a Kafka broker's address. Write it as host:port, such as localhost:9092.`,
    );
  }
  return { host, port: Number(port) };
}

export function formatAddress({ host, port }: Address): string {
  return host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}
