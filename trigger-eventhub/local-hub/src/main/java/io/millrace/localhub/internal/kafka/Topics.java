package io.millrace.localhub.internal.kafka;

import static io.millrace.localhub.internal.kafka.KafkaEndpoint.BROKER;

import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.auth.Right;
import io.millrace.localhub.internal.log.EventLog;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsTopicResponse;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.FindCoordinatorRequest;
import org.apache.kafka.common.requests.ListOffsetsRequest;
import org.apache.kafka.common.requests.MetadataRequest;

/** Tells a client what there is, and where. */
record Topics(KafkaEndpoint endpoint, Login login, int port) {
    MetadataResponseData metadata(MetadataRequestData request, short version) {
        MetadataResponseData response =
                new MetadataResponseData().setClusterId("millrace-local-hub").setControllerId(BROKER);
        response.brokers()
                .add(new MetadataResponseBroker()
                        .setNodeId(BROKER)
                        .setHost(endpoint.host)
                        .setPort(port));
        if (new MetadataRequest(request, version).isAllTopics()) {
            endpoint.namespace.hubs().stream()
                    .map(hub -> topic(hub.name()))
                    .filter(topic -> topic.errorCode() == 0)
                    .forEach(response.topics()::add);
        } else {
            request.topics().forEach(asked -> response.topics().add(topic(asked.name())));
        }
        return response;
    }

    FindCoordinatorResponseData coordinator(FindCoordinatorRequestData request) {
        boolean forGroup = request.keyType() == FindCoordinatorRequest.CoordinatorType.GROUP.id();
        return new FindCoordinatorResponseData()
                .setErrorCode((forGroup ? Errors.NONE : Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED).code())
                .setNodeId(BROKER)
                .setHost(endpoint.host)
                .setPort(port);
    }

    ListOffsetsResponseData offsets(ListOffsetsRequestData request) {
        ListOffsetsResponseData response = new ListOffsetsResponseData();
        for (var topic : request.topics()) {
            ListOffsetsTopicResponse answers = new ListOffsetsTopicResponse().setName(topic.name());
            for (var asked : topic.partitions()) {
                var answer = new ListOffsetsPartitionResponse().setPartitionIndex(asked.partitionIndex());
                answers.partitions()
                        .add(answer.setErrorCode(Login.codeOf(() -> find(
                                login.partition(topic.name(), asked.partitionIndex(), Right.LISTEN)
                                        .log(),
                                asked.timestamp(),
                                answer))));
            }
            response.topics().add(answers);
        }
        return response;
    }

    private MetadataResponseTopic topic(String name) {
        MetadataResponseTopic topic = new MetadataResponseTopic().setName(name);
        return topic.setErrorCode(Login.codeOf(() -> IntStream.range(
                        0, login.hub(name, null).partitions().size())
                .forEach(index -> topic.partitions()
                        .add(new MetadataResponsePartition()
                                .setPartitionIndex(index)
                                .setLeaderId(BROKER)
                                .setReplicaNodes(List.of(BROKER))
                                .setIsrNodes(List.of(BROKER))))));
    }

    private static void find(EventLog log, long time, ListOffsetsPartitionResponse answer) {
        if (time == ListOffsetsRequest.EARLIEST_TIMESTAMP) {
            answer.setOffset(log.properties().firstSequenceNumber());
        } else if (time == ListOffsetsRequest.LATEST_TIMESTAMP) {
            answer.setOffset(log.properties().lastSequenceNumber() + 1);
        } else if (time < 0) {
            throw Errors.UNSUPPORTED_VERSION.exception();
        } else {
            try (EventLog.Cursor cursor = log.seek(StartPosition.fromTime(Instant.ofEpochMilli(time)))) {
                Optional.ofNullable(cursor.next())
                        .map(WireEvent::new)
                        .ifPresent(first -> answer.setOffset(first.sequenceNumber())
                                .setTimestamp(first.enqueuedTime().toEpochMilli()));
            }
        }
    }
}
