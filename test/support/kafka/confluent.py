"""The independent client that Weir's Kafka code is checked against.

Usage: confluent.py COMMAND, with the command's arguments as a JSON object on stdin.
The result is printed as JSON. Bytes travel as Latin-1 strings.
"""

import json
import sys
import time
import uuid

from confluent_kafka import Consumer, KafkaError, KafkaException, Producer, TopicPartition
from confluent_kafka.admin import (
    AdminClient,
    ConfigResource,
    ScramCredentialInfo,
    ScramMechanism,
    UserScramCredentialUpsertion,
)

TIMEOUT = 30


def to_bytes(text):
    return None if text is None else text.encode("latin-1")


def to_text(data):
    return None if data is None else data.decode("latin-1")


def new_producer(brokers, topic, config):
    producer = Producer({"bootstrap.servers": brokers, **config})
    # Until it knows the topic, a producer can sit on records for a second.
    producer.list_topics(topic, TIMEOUT)
    return producer


def write(brokers, topic, records, config=None):
    """Returns each record's partition. The long linger makes one batch of all that fit."""
    config = {"linger.ms": 5000, "queue.buffering.max.messages": 0, **(config or {})}
    producer = new_producer(brokers, topic, config)
    outcomes = [None] * len(records)
    for index, record in enumerate(records):

        def on_delivery(error, message, index=index):
            outcomes[index] = error or message.partition()

        producer.produce(
            topic,
            key=to_bytes(record.get("key")),
            value=to_bytes(record.get("value")),
            headers=[(name, to_bytes(value)) for name, value in record.get("headers", [])],
            timestamp=record.get("timestamp", 0),
            on_delivery=on_delivery,
        )
    producer.flush(TIMEOUT)
    for outcome in outcomes:
        if not isinstance(outcome, int):
            raise RuntimeError(f"A record was not delivered: {outcome}")
    return outcomes


def write_transactions(brokers, topic, steps):
    """Each step has a producer write `values`, and `end` its transaction or leave it open."""
    producers, in_transaction = {}, set()
    for step in steps:
        name = step["producer"]
        if name not in producers:
            config = {"transactional.id": f"{topic}-{name}", "retry.backoff.ms": 5}
            producers[name] = new_producer(brokers, topic, config)
            producers[name].init_transactions(TIMEOUT)
        producer = producers[name]
        if name not in in_transaction:
            producer.begin_transaction()
            in_transaction.add(name)
        for value in step["values"]:
            producer.produce(topic, key=to_bytes(step.get("key")), value=to_bytes(value))
        producer.flush(TIMEOUT)
        if step.get("end"):
            getattr(producer, f"{step['end']}_transaction")(TIMEOUT)
            in_transaction.remove(name)


def read(brokers, topic, isolation="read_committed"):
    """Every record of partition 0."""
    consumer = Consumer(
        {
            "bootstrap.servers": brokers,
            "group.id": str(uuid.uuid4()),
            "enable.auto.commit": False,
            "enable.partition.eof": True,
            "check.crcs": True,
            "fetch.wait.max.ms": 10,
            "isolation.level": isolation,
        }
    )
    consumer.assign([TopicPartition(topic, 0, 0)])
    records = []
    while True:
        message = consumer.poll(TIMEOUT)
        if message.error():
            if message.error().code() != KafkaError._PARTITION_EOF:
                raise KafkaException(message.error())
            consumer.close()
            return records
        records.append(
            {
                "offset": message.offset(),
                "timestamp": message.timestamp()[1],
                "key": to_text(message.key()),
                "value": to_text(message.value()),
                "headers": [[name, to_text(value)] for name, value in message.headers() or []],
            }
        )


def topic_overrides(brokers, topic):
    admin = AdminClient({"bootstrap.servers": brokers})
    (future,) = admin.describe_configs([ConfigResource("topic", topic)]).values()
    set_on_topic = 1
    return {name: one.value for name, one in future.result().items() if one.source == set_on_topic}


def group_assignments(brokers, group):
    admin = AdminClient({"bootstrap.servers": brokers})
    members = admin.describe_consumer_groups([group])[group].result().members
    return {
        member.member_id: [
            {"topic": one.topic, "partition": one.partition}
            for one in member.assignment.topic_partitions
        ]
        for member in members
    }


def hold_group(brokers, group, topic, protocol):
    """Prints a line once it has partitions, and stays in the group until killed, or a minute."""
    consumer = Consumer(
        {
            "bootstrap.servers": brokers,
            "group.id": group,
            "group.protocol": protocol,
            "client.id": "stranger",
        }
    )
    consumer.subscribe([topic], on_assign=lambda *_: print("joined", flush=True))
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        consumer.poll(0.2)


def add_scram_user(brokers, username, password):
    admin = AdminClient({"bootstrap.servers": brokers})
    for mechanism in ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512:
        info = ScramCredentialInfo(mechanism, 4096)
        change = UserScramCredentialUpsertion(username, info, password.encode())
        admin.alter_user_scram_credentials([change])[username].result()


COMMANDS = [
    write,
    write_transactions,
    read,
    topic_overrides,
    group_assignments,
    hold_group,
    add_scram_user,
]

if __name__ == "__main__":
    command = {command.__name__: command for command in COMMANDS}[sys.argv[1]]
    json.dump(command(**json.load(sys.stdin)), sys.stdout)
