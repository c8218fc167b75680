// Drives Microsoft's JavaScript client against the hub in MILLRACE_CONNECTION. Any failed check ends it with an error.
const assert = require("node:assert/strict");
const { EventHubConsumerClient, EventHubProducerClient, earliestEventPosition, latestEventPosition } = require("@azure/event-hubs");

const connection = process.env.MILLRACE_CONNECTION;
const clients = [];

function producer(hub, connectionString = connection) {
  clients.push(new EventHubProducerClient(connectionString, hub, { retryOptions: { maxRetries: 0 } }));
  return clients.at(-1);
}

/** Resolves with the first `count` events, or rejects with the first error. */
function read(hub, partition, startPosition, count, options = {}) {
  const consumer = new EventHubConsumerClient(options.group ?? `group${clients.length}`, connection, hub);
  clients.push(consumer);
  const events = [];
  return new Promise((resolve, reject) => {
    const handlers = {
      processEvents: async (batch) => {
        events.push(...batch);
        options.onBatch?.();
        if (events.length >= count) resolve(events.slice(0, count));
      },
      processError: async (error) => reject(error),
    };
    consumer.subscribe(partition, handlers, { startPosition, maxWaitTimeInSeconds: 1, ...options });
  });
}

const bodies = (events) => events.map((event) => event.body);

const scenarios = {
  async contract() {
    const sender = producer("js");
    assert.deepEqual((await sender.getEventHubProperties()).partitionIds, ["0", "1", "2", "3"]);
    assert.equal((await sender.getPartitionProperties("1")).isEmpty, true);

    const batch = await sender.createBatch({ partitionKey: "user-1" });
    for (const n of [0, 1, 2]) assert.ok(batch.tryAdd({ body: { n }, properties: { text: "é", number: n }, messageId: `m${n}` }));
    await sender.sendBatch(batch);
    const all = await read("js", "1", earliestEventPosition, 3);
    assert.deepEqual(bodies(all), [{ n: 0 }, { n: 1 }, { n: 2 }]);
    assert.deepEqual([all[2].partitionKey, all[2].properties, all[2].messageId, all[2].sequenceNumber], ["user-1", { text: "é", number: 2 }, "m2", 2]);

    assert.deepEqual(bodies(await read("js", "1", { offset: all[0].offset }, 1)), [{ n: 1 }]);
    assert.deepEqual(bodies(await read("js", "1", { sequenceNumber: 1 }, 1)), [{ n: 2 }]);
    assert.deepEqual(bodies(await read("js", "1", { sequenceNumber: 1, isInclusive: true }, 1)), [{ n: 1 }]);
    const sendLater = () => sender.sendBatch([{ body: "later" }], { partitionId: "1" });
    assert.deepEqual(bodies(await read("js", "1", latestEventPosition, 1, { onBatch: sendLater })), ["later"]);
    assert.deepEqual(bodies(await read("js", "1", { enqueuedOn: all[2].enqueuedTimeUtc }, 1)), ["later"]);
    const partition = await sender.getPartitionProperties("1");
    assert.ok(partition.beginningSequenceNumber === 0 && partition.lastEnqueuedSequenceNumber >= 3 && !partition.isEmpty);

    const owner = { group: "contested", ownerLevel: 0 };
    let thief;
    const steal = () => (thief ??= read("js", "1", earliestEventPosition, 1, { ...owner, ownerLevel: 1 }));
    await assert.rejects(read("js", "1", earliestEventPosition, Infinity, { ...owner, onBatch: steal }), { code: "ReceiverDisconnectedError" });
    assert.deepEqual(bodies(await thief), [{ n: 0 }]);

    const wrongKey = producer("js", connection.replace("SAS_KEY_VALUE", "wrong"));
    await assert.rejects(wrongKey.sendBatch([{ body: "refused" }]), { code: "UnauthorizedError" });
    await assert.rejects(producer("missing").getEventHubProperties(), /could not be found/);
  },

  async thermostat() {
    const reading = (value) => ({ sensor: "from-js", at: "2026-01-01T00:00:00Z", value });
    await producer("readings").sendBatch([{ body: reading(91) }, { body: reading(5) }, { body: reading(92) }], { partitionKey: "user-1" });

    const alerts = await read("alerts", "1", earliestEventPosition, 2);

    assert.deepEqual(bodies(alerts), [reading(91), reading(92)]);
    assert.deepEqual([alerts[0].partitionKey, alerts[0].contentType], ["user-1", "application/json"]);
  },
};

scenarios[process.argv[2]]().then(
  () => {
    console.log("passed");
    process.exit(0);
  },
  (error) => {
    console.error(error);
    process.exit(1);
  },
);
