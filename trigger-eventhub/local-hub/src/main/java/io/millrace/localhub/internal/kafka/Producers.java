package io.millrace.localhub.internal.kafka;

import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.log.EventLog;
import io.millrace.localhub.internal.model.Partition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.DefaultRecordBatch;
import org.apache.kafka.common.record.Record;
import org.apache.kafka.common.record.RecordBatch;

/** Tells an idempotent producer's retry from a new batch. A batch's last event names it, so that the log can tell after a restart. */
final class Producers {
    /** As many batches as a producer may have in flight. */
    private static final int REMEMBERED = 5;

    private static final int MAX_STREAMS = 100_000;

    private static final String BATCH = "x-millrace-kafka-batch";

    /** How far back a partition is read for the batches whose answers a restart may have cut off. */
    private static final int EVENTS_SEARCHED = 100_000;

    private record Key(Partition partition, long producer, short epoch) {}

    private record Stored(int firstSequence, int lastSequence, long offset) {}

    private final SequencedMap<Key, Deque<Stored>> recent = new LinkedHashMap<>(16, 0.75f, true);

    /** The upper half of each id that is given out in this run. Such a producer must begin at sequence 0. */
    private final long run = ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);

    private int issued;

    InitProducerIdResponseData newProducer(InitProducerIdRequestData request) {
        return request.transactionalId() != null
                ? new InitProducerIdResponseData().setErrorCode(Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED.code())
                : new InitProducerIdResponseData()
                        .setProducerId(run << Integer.SIZE | Integer.toUnsignedLong(issued++));
    }

    static Map<String, Object> annotations(RecordBatch batch, Record record) {
        return batch.hasProducerId() && record.sequence() == batch.lastSequence()
                ? Map.of(
                        BATCH,
                        batch.producerId() + " " + batch.producerEpoch() + " " + batch.baseSequence() + " "
                                + batch.lastSequence() + " " + (batch.lastOffset() - batch.baseOffset()))
                : Map.of();
    }

    /** Gives the batch's first offset, and has it stored unless it is there already. */
    long once(Partition partition, RecordBatch batch, LongSupplier store) {
        if (!batch.hasProducerId()) {
            return store.getAsLong();
        }
        Deque<Stored> known = recent.computeIfAbsent(
                new Key(partition, batch.producerId(), batch.producerEpoch()),
                key -> key.producer() >> Integer.SIZE == run ? new ArrayDeque<>() : storedBeforeThisRun(key));
        if (recent.size() > MAX_STREAMS) {
            recent.pollFirstEntry();
        }
        for (Stored earlier : known) {
            if (earlier.firstSequence() == batch.baseSequence()) {
                return earlier.offset();
            }
        }
        boolean inOrder = known.isEmpty()
                ? batch.baseSequence() == 0 || batch.producerId() >> Integer.SIZE != run
                : batch.baseSequence()
                        == DefaultRecordBatch.incrementSequence(known.getLast().lastSequence(), 1);
        if (!inOrder) {
            throw Errors.OUT_OF_ORDER_SEQUENCE_NUMBER.exception();
        }
        known.add(new Stored(batch.baseSequence(), batch.lastSequence(), store.getAsLong()));
        if (known.size() > REMEMBERED) {
            known.remove();
        }
        return known.getLast().offset();
    }

    private static Deque<Stored> storedBeforeThisRun(Key key) {
        Deque<Stored> found = new ArrayDeque<>();
        EventLog log = key.partition().log();
        long from = Math.max(
                log.properties().firstSequenceNumber(), log.properties().lastSequenceNumber() - EVENTS_SEARCHED);
        try (EventLog.Cursor cursor = log.seek(StartPosition.fromSequenceNumber(from))) {
            for (byte[] stored = cursor.next(); stored != null; stored = cursor.next()) {
                WireEvent event = new WireEvent(stored);
                if (event.systemProperties().get(BATCH) instanceof String batch
                        && batch.startsWith(key.producer() + " " + key.epoch() + " ")) {
                    String[] parts = batch.split(" ", -1);
                    found.add(new Stored(
                            Integer.parseInt(parts[2]),
                            Integer.parseInt(parts[3]),
                            event.sequenceNumber() - Long.parseLong(parts[4])));
                }
                if (found.size() > REMEMBERED) {
                    found.remove();
                }
            }
        }
        return found;
    }
}
