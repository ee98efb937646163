"""The usual way into CrateDB: one consumer, json.loads per record, batches of 500 over HTTP."""

import base64
import http.client
import json
import sys
from urllib.parse import urlparse

from confluent_kafka import Consumer

BATCH_RECORDS = 500

brokers, http_url, topic, table, wanted = sys.argv[1:]
statement = f"""
    INSERT INTO {table} (device_id, ts, temperature, humidity) VALUES (?, ?, ?, ?)
    ON CONFLICT (device_id, ts)
    DO UPDATE SET temperature = excluded.temperature, humidity = excluded.humidity"""
headers = {
    "Authorization": "Basic " + base64.b64encode(b"weir:").decode(),
    "Content-Type": "application/json",
}
database = http.client.HTTPConnection(urlparse(http_url).netloc)


def post(request):
    database.request("POST", "/_sql", json.dumps(request), headers)
    response = database.getresponse()
    reply = json.loads(response.read())
    if response.status != 200:
        raise RuntimeError(reply)


consumer = Consumer(
    {
        "bootstrap.servers": brokers,
        "group.id": table,
        "auto.offset.reset": "earliest",
        "enable.auto.commit": False,
        # Without this, librdkafka idles for a second whenever its queue has been full.
        "fetch.queue.backoff.ms": 10,
    }
)
consumer.subscribe([topic])

rows = []
left = int(wanted)
while left > 0:
    message = consumer.poll(1.0)
    if message is not None:
        if message.error():
            raise RuntimeError(message.error())
        reading = json.loads(message.value())
        rows.append(
            [reading["device_id"], reading["ts"], reading["temperature"], reading["humidity"]]
        )
        left -= 1
    if rows and (len(rows) == BATCH_RECORDS or message is None or left == 0):
        post({"stmt": statement, "bulk_args": rows})
        consumer.commit(asynchronous=True)
        rows = []

post({"stmt": f"REFRESH TABLE {table}"})
consumer.close()
