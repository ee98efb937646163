import { once } from "node:events";
import net from "node:net";
import { onTestFinished } from "vitest";

const PRODUCE = 0;

/** A TCP server on a free loopback port, closed with its sockets when the running test ends. */
export async function listen(onSocket, port = 0) {
  const sockets = new Set();
  const server = net.createServer((socket) => {
    sockets.add(socket.on("error", () => {}));
    onSocket(socket);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    return new Promise((resolve) => server.close(resolve));
  });
  return `127.0.0.1:${server.address().port}`;
}

/** Forwards to a broker, but hangs up instead of passing on the first Produce's reply. */
export async function loseFirstProduceReply({ port, brokerPort }) {
  const seen = { produceRequests: 0 };
  await listen((client) => {
    const broker = net.connect(brokerPort, "127.0.0.1").on("error", () => client.destroy());
    let isDoomed = false;
    client.on("close", () => broker.destroy());
    client.on("data", (request) => {
      if (request.readInt16BE(4) === PRODUCE) isDoomed = ++seen.produceRequests === 1;
      broker.write(request);
    });
    broker.on("data", (reply) => (isDoomed ? client.destroy() : client.write(reply)));
  }, port);
  return seen;
}
