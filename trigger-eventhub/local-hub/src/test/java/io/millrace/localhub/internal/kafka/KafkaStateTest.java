package io.millrace.localhub.internal.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData.JoinGroupRequestProtocol;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.SimpleRecord;
import org.junit.jupiter.api.Test;

class KafkaStateTest {
    @Test
    void commitsInFormatOneStillOpen() {
        assertThat(new Commits(Path.of("src/test/resources/golden/kafka-1"), "group").read())
                .isEqualTo(Map.of(0, new Commits.Commit(42, "note")));
    }

    @Test
    void aProducersRetryIsStoredOnceAndAGapIsRefused() {
        Producers producers = new Producers();
        long id = producers
                .newProducer(new InitProducerIdRequestData().setTransactionalId(null))
                .producerId();
        AtomicLong stored = new AtomicLong();
        LongUnaryOperator send = sequence -> producers.once(
                null,
                MemoryRecords.withIdempotentRecords(
                                Compression.NONE, id, (short) 0, (int) sequence, new SimpleRecord(new byte[1]))
                        .firstBatch(),
                stored::getAndIncrement);

        assertThat(LongStream.of(0, 1, 0, 1, 2).map(send)).containsExactly(0L, 1L, 0L, 1L, 2L);
        assertThatThrownBy(() -> send.applyAsLong(4)).hasMessageContaining("out of order");
    }

    @Test
    void aSilentMemberKeepsTheOthersWaitingOnlyForItsSession() {
        ConsumerGroup group = new ConsumerGroup();
        JoinGroupRequestData request = joinWithASessionOfSixSeconds();
        int generation = group.join("silent", request, Instant.EPOCH).join().generationId();

        CompletableFuture<JoinGroupResponseData> newcomer = group.join("new", request, Instant.EPOCH);
        group.expire(Instant.ofEpochSecond(6));
        assertThat(newcomer).isNotDone();
        group.expire(Instant.ofEpochSecond(7));

        assertThat(newcomer.join().leader()).isEqualTo("new");
        assertThat(group.mayCommit("silent", generation, Instant.ofEpochSecond(7)))
                .isEqualTo(Errors.UNKNOWN_MEMBER_ID);
    }

    @Test
    void aMemberThatWaitsForADeadLeaderKeepsItsSeat() {
        ConsumerGroup group = new ConsumerGroup();
        JoinGroupRequestData request = joinWithASessionOfSixSeconds();
        Stream.of("leader", "follower", "leader").forEach(member -> group.join(member, request, Instant.EPOCH));
        group.sync(new SyncGroupRequestData().setMemberId("follower").setGenerationId(2), Instant.EPOCH);

        group.expire(Instant.ofEpochSecond(7));

        assertThat(group.heartbeat("follower", 2, Instant.ofEpochSecond(7))).isEqualTo(Errors.REBALANCE_IN_PROGRESS);
    }

    private static JoinGroupRequestData joinWithASessionOfSixSeconds() {
        JoinGroupRequestData request =
                new JoinGroupRequestData().setSessionTimeoutMs(6000).setRebalanceTimeoutMs(300_000);
        request.protocols().add(new JoinGroupRequestProtocol().setName("range"));
        return request;
    }
}
