"""What both peers connect with."""

import base64
import http.client
import json
from urllib.parse import urlparse

from confluent_kafka import Consumer

BATCH_RECORDS = 500

HEADERS = {
    "Authorization": "Basic " + base64.b64encode(b"weir:").decode(),
    "Content-Type": "application/json",
}


def connect_to_cratedb(http_url):
    """Returns a function that posts one request and gives the reply."""
    database = http.client.HTTPConnection(urlparse(http_url).netloc)

    def post(request):
        database.request("POST", "/_sql", json.dumps(request), HEADERS)
        response = database.getresponse()
        reply = json.loads(response.read())
        if response.status != 200:
            raise RuntimeError(reply)
        return reply

    return post


def subscribe(brokers, topic, group):
    consumer = Consumer(
        {
            "bootstrap.servers": brokers,
            "group.id": group,
            "auto.offset.reset": "earliest",
            "enable.auto.commit": False,
            # Without this, librdkafka idles for a second whenever its queue has been full.
            "fetch.queue.backoff.ms": 10,
        }
    )
    consumer.subscribe([topic])
    return consumer
