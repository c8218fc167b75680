package io.millrace.localhub.internal.kafka;

import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.auth.Right;
import io.millrace.localhub.internal.log.EventLog;
import io.millrace.localhub.internal.model.Hub;
import io.millrace.localhub.internal.model.Partition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.FetchableTopicResponse;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.MemoryRecordsBuilder;
import org.apache.kafka.common.record.RecordBatch;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.utils.ByteBufferOutputStream;

/** One connection's fetches. It keeps its place in each partition, so that reading on needs no seek. */
final class Fetches {
    private static final int MAX_RESPONSE = 4 << 20;
    private static final Duration POLL = Duration.ofMillis(10);
    private static final int LONGEST_WAIT_MILLIS = 30_000;

    private record Place(EventLog.Cursor cursor, long next) {}

    private final KafkaEndpoint endpoint;
    private final Login login;
    private final Map<Partition, Place> places = new HashMap<>();
    private boolean closed;

    /** Of the response in hand. */
    private int bytesLeft;

    private boolean worthSending;

    Fetches(KafkaEndpoint endpoint, Login login) {
        this.endpoint = endpoint;
        this.login = login;
    }

    CompletableFuture<FetchResponseData> handle(FetchRequestData request) {
        CompletableFuture<FetchResponseData> response = new CompletableFuture<>();
        poll(request, Math.min(request.maxWaitMs(), LONGEST_WAIT_MILLIS) / POLL.toMillis(), response);
        return response;
    }

    void close() {
        closed = true;
        places.values().forEach(place -> place.cursor().close());
        places.clear();
    }

    private void poll(FetchRequestData request, long pollsLeft, CompletableFuture<FetchResponseData> response) {
        if (closed) {
            return;
        }
        FetchResponseData found = read(request);
        if (worthSending || pollsLeft <= 0) {
            response.complete(found);
        } else {
            endpoint.loop.schedule(POLL, () -> poll(request, pollsLeft - 1, response));
        }
    }

    private FetchResponseData read(FetchRequestData request) {
        bytesLeft = endpoint.namespace.throughput().egressWait().isZero()
                ? Math.clamp(request.maxBytes(), 1, MAX_RESPONSE)
                : 0;
        worthSending = false;
        FetchResponseData response = new FetchResponseData();
        for (var topic : request.topics()) {
            FetchableTopicResponse answers = new FetchableTopicResponse().setTopic(topic.topic());
            for (FetchPartition asked : topic.partitions()) {
                PartitionData answer =
                        new PartitionData().setPartitionIndex(asked.partition()).setRecords(MemoryRecords.EMPTY);
                answers.partitions().add(answer.setErrorCode(Login.codeOf(() -> read(topic.topic(), asked, answer))));
                worthSending |= answer.errorCode() != 0;
            }
            response.responses().add(answers);
        }
        return response;
    }

    /** As on the service, an offset past the end gives nothing, and no error. */
    private void read(String topic, FetchPartition asked, PartitionData answer) {
        Partition partition = login.partition(topic, asked.partition(), Right.LISTEN);
        PartitionProperties kept = partition.log().properties();
        long end = kept.lastSequenceNumber() + 1;
        answer.setHighWatermark(end).setLastStableOffset(end).setLogStartOffset(kept.firstSequenceNumber());
        if (asked.fetchOffset() < kept.firstSequenceNumber()) {
            throw Errors.OFFSET_OUT_OF_RANGE.exception();
        }
        if (asked.fetchOffset() < end && bytesLeft > 0) {
            answer.setRecords(records(login.hub(topic, Right.LISTEN), partition, asked));
            worthSending = true;
        }
    }

    private MemoryRecords records(Hub hub, Partition partition, FetchPartition asked) {
        EventLog.Cursor cursor = cursorAt(partition, asked.fetchOffset());
        List<WireEvent> events = new ArrayList<>();
        long next = asked.fetchOffset();
        for (int left = Math.max(1, asked.partitionMaxBytes()); left > 0 && bytesLeft > 0; ) {
            byte[] stored = cursor.next();
            if (stored == null) {
                break;
            }
            WireEvent event = new WireEvent(stored);
            events.add(event);
            next = event.sequenceNumber() + 1;
            left -= stored.length;
            bytesLeft = endpoint.namespace.delivered(hub, stored.length) ? bytesLeft - stored.length : 0;
        }
        places.put(partition, new Place(cursor, next));
        return batches(events);
    }

    /** All records of a batch have its time of appending, so each enqueued time needs a batch of its own. */
    private static MemoryRecords batches(List<WireEvent> events) {
        ByteBufferOutputStream out = new ByteBufferOutputStream(16 << 10);
        for (int next = 0; next < events.size(); ) {
            WireEvent first = events.get(next);
            try (MemoryRecordsBuilder batch = new MemoryRecordsBuilder(
                    out,
                    RecordBatch.CURRENT_MAGIC_VALUE,
                    Compression.NONE,
                    TimestampType.LOG_APPEND_TIME,
                    first.sequenceNumber(),
                    first.enqueuedTime().toEpochMilli(),
                    RecordBatch.NO_PRODUCER_ID,
                    RecordBatch.NO_PRODUCER_EPOCH,
                    RecordBatch.NO_SEQUENCE,
                    false,
                    false,
                    RecordBatch.NO_PARTITION_LEADER_EPOCH,
                    Integer.MAX_VALUE)) {
                for (; next < events.size() && events.get(next).enqueuedTime().equals(first.enqueuedTime()); next++) {
                    batch.appendWithOffset(events.get(next).sequenceNumber(), Crossing.toRecord(events.get(next)));
                }
            }
        }
        return MemoryRecords.readableRecords(out.buffer().flip());
    }

    private EventLog.Cursor cursorAt(Partition partition, long offset) {
        Place place = places.remove(partition);
        if (place != null && place.next() == offset) {
            return place.cursor();
        }
        if (place != null) {
            place.cursor().close();
        }
        return partition.log().seek(StartPosition.fromSequenceNumber(offset));
    }
}
