"""The usual way into CrateDB: one consumer, json.loads per record, batches of 500 over HTTP."""

import json
import sys

from peer_clients import BATCH_RECORDS, connect_to_cratedb, subscribe

brokers, http_url, topic, table, wanted = sys.argv[1:]
statement = f"""
    INSERT INTO {table} (device_id, ts, temperature, humidity) VALUES (?, ?, ?, ?)
    ON CONFLICT (device_id, ts)
    DO UPDATE SET temperature = excluded.temperature, humidity = excluded.humidity"""
post = connect_to_cratedb(http_url)
consumer = subscribe(brokers, topic, table)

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
