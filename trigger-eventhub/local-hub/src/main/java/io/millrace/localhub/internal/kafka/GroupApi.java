package io.millrace.localhub.internal.kafka;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.localhub.internal.auth.Right;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetCommitResponseData.OffsetCommitResponsePartition;
import org.apache.kafka.common.message.OffsetCommitResponseData.OffsetCommitResponseTopic;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopic;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponsePartition;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseTopic;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;

/** The requests of consumer groups, which take the right to listen. */
record GroupApi(KafkaEndpoint endpoint, Login login) {
    private static final int SHORTEST_SESSION_MILLIS = 6000;
    private static final int LONGEST_SESSION_MILLIS = 300_000;
    private static final int MAX_MEMBERS_IN_ALL = 5000;
    private static final int MAX_MEMBER_METADATA = 64 << 10;
    private static final int FIRST_VERSION_TO_ASK_FOR_AN_ID = 4;

    CompletableFuture<JoinGroupResponseData> join(JoinGroupRequestData request, short version) {
        String member = request.memberId().isEmpty() ? UUID.randomUUID().toString() : request.memberId();
        Errors error = !login.listens()
                ? Errors.GROUP_AUTHORIZATION_FAILED
                : request.sessionTimeoutMs() < SHORTEST_SESSION_MILLIS
                                || request.sessionTimeoutMs() > LONGEST_SESSION_MILLIS
                        ? Errors.INVALID_SESSION_TIMEOUT
                        : isOverTheLimits(request)
                                ? Errors.GROUP_MAX_SIZE_REACHED
                                : request.memberId().isEmpty() && version >= FIRST_VERSION_TO_ASK_FOR_AN_ID
                                        ? Errors.MEMBER_ID_REQUIRED
                                        : Errors.NONE;
        return error == Errors.NONE
                ? group(request.groupId()).join(member, request, now())
                : completedFuture(
                        new JoinGroupResponseData().setErrorCode(error.code()).setMemberId(member));
    }

    CompletableFuture<SyncGroupResponseData> sync(SyncGroupRequestData request) {
        return login.listens()
                ? group(request.groupId()).sync(request, now())
                : completedFuture(new SyncGroupResponseData().setErrorCode(Errors.GROUP_AUTHORIZATION_FAILED.code()));
    }

    HeartbeatResponseData heartbeat(HeartbeatRequestData request) {
        Errors error = login.listens()
                ? group(request.groupId()).heartbeat(request.memberId(), request.generationId(), now())
                : Errors.GROUP_AUTHORIZATION_FAILED;
        return new HeartbeatResponseData().setErrorCode(error.code());
    }

    LeaveGroupResponseData leave(LeaveGroupRequestData request) {
        Errors error = login.listens()
                ? group(request.groupId()).leave(request.memberId(), now())
                : Errors.GROUP_AUTHORIZATION_FAILED;
        return new LeaveGroupResponseData().setErrorCode(error.code());
    }

    OffsetCommitResponseData commit(OffsetCommitRequestData request) {
        Errors standing =
                group(request.groupId()).mayCommit(request.memberId(), request.generationIdOrMemberEpoch(), now());
        OffsetCommitResponseData response = new OffsetCommitResponseData();
        for (var topic : request.topics()) {
            short code = Login.codeOf(() -> {
                standing.maybeThrow();
                Map<Integer, Commits.Commit> commits = new HashMap<>();
                for (var partition : topic.partitions()) {
                    login.partition(topic.name(), partition.partitionIndex(), Right.LISTEN);
                    commits.put(
                            partition.partitionIndex(),
                            Commits.Commit.of(partition.committedOffset(), partition.committedMetadata()));
                }
                new Commits(login.hub(topic.name(), Right.LISTEN).folder(), request.groupId()).add(commits);
            });
            response.topics()
                    .add(new OffsetCommitResponseTopic()
                            .setName(topic.name())
                            .setPartitions(topic.partitions().stream()
                                    .map(partition -> new OffsetCommitResponsePartition()
                                            .setPartitionIndex(partition.partitionIndex())
                                            .setErrorCode(code))
                                    .toList()));
        }
        return response;
    }

    OffsetFetchResponseData committed(OffsetFetchRequestData request) {
        OffsetFetchResponseData response = new OffsetFetchResponseData();
        for (OffsetFetchRequestTopic topic :
                request.topics() == null ? allCommitted(request.groupId()) : request.topics()) {
            Map<Integer, Commits.Commit> commits = new HashMap<>();
            short code = Login.codeOf(() -> commits.putAll(
                    new Commits(login.hub(topic.name(), Right.LISTEN).folder(), request.groupId()).read()));
            OffsetFetchResponseTopic answers = new OffsetFetchResponseTopic().setName(topic.name());
            for (int index : topic.partitionIndexes()) {
                Commits.Commit commit = commits.getOrDefault(index, Commits.Commit.NONE);
                answers.partitions()
                        .add(new OffsetFetchResponsePartition()
                                .setPartitionIndex(index)
                                // As on a broker, a topic that does not exist merely has no commits.
                                .setErrorCode(
                                        code == Errors.UNKNOWN_TOPIC_OR_PARTITION.code() ? Errors.NONE.code() : code)
                                .setCommittedOffset(commit.offset())
                                .setMetadata(commit.metadata()));
            }
            response.topics().add(answers);
        }
        return response;
    }

    private List<OffsetFetchRequestTopic> allCommitted(String group) {
        return endpoint.namespace.hubs().stream()
                .filter(hub -> Login.codeOf(() -> login.hub(hub.name(), Right.LISTEN)) == 0)
                .map(hub -> new OffsetFetchRequestTopic()
                        .setName(hub.name())
                        .setPartitionIndexes(List.copyOf(
                                new Commits(hub.folder(), group).read().keySet())))
                .toList();
    }

    private boolean isOverTheLimits(JoinGroupRequestData request) {
        return request.protocols().stream()
                                .mapToInt(protocol -> protocol.metadata().length)
                                .sum()
                        > MAX_MEMBER_METADATA
                || endpoint.groups.values().stream()
                                .mapToInt(ConsumerGroup::size)
                                .sum()
                        >= MAX_MEMBERS_IN_ALL;
    }

    /** An empty one goes again at the endpoint's next tick. */
    private ConsumerGroup group(String id) {
        return endpoint.groups.computeIfAbsent(id, unused -> new ConsumerGroup());
    }

    private Instant now() {
        return endpoint.namespace.now();
    }
}
