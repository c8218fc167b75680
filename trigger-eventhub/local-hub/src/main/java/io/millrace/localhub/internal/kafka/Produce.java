package io.millrace.localhub.internal.kafka;

import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.auth.Right;
import io.millrace.localhub.internal.model.Hub;
import io.millrace.localhub.internal.model.Partition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.MutableRecordBatch;
import org.apache.kafka.common.record.Record;
import org.apache.kafka.common.record.RecordBatch;

/** Stores what a client produces. Over the throughput units it says how long the client must wait, which is how Kafka throttles. */
record Produce(KafkaEndpoint endpoint, Login login) {
    ProduceResponseData handle(ProduceRequestData request) {
        ProduceResponseData response = new ProduceResponseData();
        Set<Hub> written = new HashSet<>();
        for (var topic : request.topicData()) {
            TopicProduceResponse answers = new TopicProduceResponse().setName(topic.name());
            for (var data : topic.partitionData()) {
                PartitionProduceResponse answer =
                        new PartitionProduceResponse().setIndex(data.index()).setBaseOffset(-1);
                answers.partitionResponses().add(answer.setErrorCode(Login.codeOf(() -> {
                    Hub hub = login.hub(topic.name(), Right.SEND);
                    Partition partition = login.partition(topic.name(), data.index(), Right.SEND);
                    RecordBatch batch = onlyBatch((MemoryRecords) data.records());
                    answer.setBaseOffset(endpoint.producers.once(partition, batch, () -> store(hub, partition, batch)));
                    written.add(hub);
                })));
            }
            response.responses().add(answers);
        }
        Duration wait = endpoint.namespace.throughput().ingressWait();
        written.forEach(hub -> hub.traffic().throttled += wait.isZero() ? 0 : 1);
        return response.setThrottleTimeMs(Math.toIntExact(wait.toMillis()));
    }

    /** The protocol allows a partition one batch in each request. */
    private static RecordBatch onlyBatch(MemoryRecords records) {
        Iterator<MutableRecordBatch> batches = records.batches().iterator();
        RecordBatch batch = batches.hasNext() ? batches.next() : null;
        if (batch == null
                || batches.hasNext()
                || batch.magic() != RecordBatch.MAGIC_VALUE_V2
                || batch.isTransactional()) {
            throw Errors.INVALID_RECORD.exception();
        }
        if (batch.isCompressed()) {
            throw Errors.UNSUPPORTED_COMPRESSION_TYPE.exception();
        }
        if (batch.sizeInBytes() > Hub.MAX_MESSAGE_SIZE) {
            throw Errors.MESSAGE_TOO_LARGE.exception();
        }
        batch.ensureValid();
        return batch;
    }

    private long store(Hub hub, Partition partition, RecordBatch batch) {
        List<WireEvent> events = new ArrayList<>();
        for (Record record : batch) {
            events.add(Crossing.toEvent(record, Producers.annotations(batch, record)));
        }
        long first = partition.log().properties().lastSequenceNumber() + 1;
        endpoint.namespace.publishOnCredit(hub, partition, events, null);
        return first;
    }
}
