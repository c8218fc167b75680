package io.millrace.localhub.internal.kafka;

import io.millrace.localhub.internal.model.Partition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.DefaultRecordBatch;
import org.apache.kafka.common.record.RecordBatch;

/** Tells an idempotent producer's retry from a new batch. It forgets when the hub stops. */
final class Producers {
    /** As many batches as a producer may have in flight. */
    private static final int REMEMBERED = 5;

    private static final int MAX_STREAMS = 100_000;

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

    /** Gives the batch's first offset, and has it stored unless it is there already. */
    long once(Partition partition, RecordBatch batch, LongSupplier store) {
        if (!batch.hasProducerId()) {
            return store.getAsLong();
        }
        Deque<Stored> known = recent.computeIfAbsent(
                new Key(partition, batch.producerId(), batch.producerEpoch()), unused -> new ArrayDeque<>());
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
}
