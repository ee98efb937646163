"""The loop of peer.py for any workload: JSON or CSV, origin columns, dead letters, PostgreSQL."""

import csv
import json
import sys
from operator import itemgetter

from confluent_kafka import Producer
from peer_clients import BATCH_RECORDS, connect_to_cratedb, subscribe

orders = json.loads(sys.argv[1])
statement, topic, has_origin = orders["statement"], orders["topic"], orders["hasOrigin"]
fields_of = itemgetter(*orders["fields"])


def read_json(value):
    return fields_of(json.loads(value))


def read_csv(value):
    device_id, ts, temperature, humidity = next(csv.reader([value.decode()]))
    return device_id, ts, float(temperature), float(humidity)


def cratedb_writer():
    post = connect_to_cratedb(orders["httpUrl"])

    def write(rows):
        results = post({"stmt": statement, "bulk_args": rows})["results"]
        if any(result["rowcount"] != 1 for result in results):
            raise RuntimeError(results)

    return write


def postgres_writer():
    import psycopg

    connection = psycopg.connect(orders["postgresUrl"])

    def write(rows):
        # executemany pipelines a prepared statement, so a batch is one round trip.
        connection.cursor().executemany(statement, rows)
        connection.commit()

    return write


read = read_csv if orders["format"] == "csv" else read_json
write = postgres_writer() if "postgresUrl" in orders else cratedb_writer()
# Checking costs time, so the peer does it only where the feed has wrong values.
number_positions = orders["numberPositions"]
dead_letters = Producer({"bootstrap.servers": orders["brokers"], "linger.ms": 0})
consumer = subscribe(orders["brokers"], topic, orders["group"])

rows = []
left = orders["records"]
while left > 0:
    message = consumer.poll(1.0)
    if message is not None:
        if message.error():
            raise RuntimeError(message.error())
        left -= 1
        try:
            row = read(message.value())
            for position in number_positions:
                float(row[position])
            if has_origin:
                row += (topic, 0, message.partition(), message.offset(), message.timestamp()[1])
            rows.append(row)
        except ValueError as error:
            dead_letters.produce(
                orders["deadLetterTopic"],
                key=f"{topic}/0/{message.partition()}/{message.offset()}",
                value=message.value(),
                headers={"reason": str(error)},
            )
    if rows and (len(rows) == BATCH_RECORDS or message is None or left == 0):
        write(rows)
        dead_letters.flush()
        consumer.commit(asynchronous=True)
        rows = []

dead_letters.flush()
consumer.close()
