package io.millrace.localhub.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileLogTest {
    private static final int SMALL_SEGMENTS = 1000;

    @TempDir
    Path folder;

    @Test
    void everyKindOfPositionIsFoundAcrossSegmentsAndAfterARestart() throws IOException {
        appendOnePerSecond(100);

        try (FileLog log = new FileLog(folder, SMALL_SEGMENTS)) {
            List<WireEvent> all = read(log, StartPosition.OLDEST);
            assertThat(all)
                    .extracting(WireEvent::sequenceNumber)
                    .isEqualTo(LongStream.range(0, 100).boxed().toList());
            for (int i = 0; i < 100; i++) {
                assertThat(read(log, StartPosition.fromSequenceNumber(i))).hasSize(100 - i);
                assertThat(read(log, StartPosition.afterOffset(all.get(i).offset())))
                        .hasSize(99 - i);
                assertThat(read(log, StartPosition.fromTime(Instant.ofEpochSecond(i + 1))))
                        .hasSize(100 - i);
            }
            assertThat(read(log, StartPosition.LATEST)).isEmpty();
        }
    }

    @Test
    void aCursorFollowsTheLogAndWaitsForAFutureTime() throws IOException {
        try (FileLog log = new FileLog(folder, SMALL_SEGMENTS);
                EventLog.Cursor cursor = log.seek(StartPosition.fromTime(Instant.ofEpochSecond(10)))) {
            for (int second = 0; second < 50; second++) {
                log.append(events(1), null, Instant.ofEpochSecond(second));
                assertThat(cursor.next() != null).isEqualTo(second >= 10);
                assertThat(cursor.next()).isNull();
            }
        }
    }

    @Test
    void whereverTheLastBatchIsTornAllBeforeItSurvives() throws IOException {
        Path file = folder.resolve("0000000000000000000.log");
        long whole;
        try (FileLog log = new FileLog(folder)) {
            log.append(events(2), null, Instant.EPOCH);
            whole = Files.size(file);
            log.append(events(2), null, Instant.EPOCH);
        }
        byte[] bytes = Files.readAllBytes(file);

        for (int length = (int) whole; length < bytes.length; length++) {
            // Cut short, or the right length but never filled.
            Files.write(file, Arrays.copyOf(Arrays.copyOf(bytes, length), length % 2 == 0 ? length : bytes.length));
            try (FileLog log = new FileLog(folder)) {
                log.append(events(1), null, Instant.EPOCH);
                assertThat(read(log, StartPosition.OLDEST))
                        .as("torn at %d", length)
                        .extracting(WireEvent::sequenceNumber)
                        .containsExactly(0L, 1L, 2L);
            }
        }
    }

    @Test
    void expiryFreesSegmentsButNumbersGoOn() throws IOException {
        appendOnePerSecond(100);
        int segments = folder.toFile().list().length;

        try (FileLog log = new FileLog(folder, SMALL_SEGMENTS)) {
            log.expire(Instant.ofEpochSecond(61));
            assertThat(log.properties().firstSequenceNumber()).isEqualTo(60);
            assertThat(read(log, StartPosition.afterSequenceNumber(5))).hasSize(40);
            assertThat(folder.toFile().list()).hasSizeLessThan(segments / 2 + 1);
            log.expire(Instant.ofEpochSecond(1000));
        }
        try (FileLog log = new FileLog(folder, SMALL_SEGMENTS)) {
            assertThat(log.properties().isEmpty()).isTrue();
            log.append(events(1), null, Instant.EPOCH);

            WireEvent next = read(log, StartPosition.OLDEST).getFirst();
            assertThat(next.sequenceNumber()).isEqualTo(100);
            assertThat(next.enqueuedTime()).as("a clock that went back").isEqualTo(Instant.ofEpochSecond(100));
        }
    }

    private void appendOnePerSecond(int count) throws IOException {
        try (FileLog log = new FileLog(folder, SMALL_SEGMENTS)) {
            IntStream.rangeClosed(1, count)
                    .forEach(second -> log.append(events(1), null, Instant.ofEpochSecond(second)));
        }
    }

    private static List<WireEvent> events(int count) {
        return Collections.nCopies(
                count, new WireEvent(EventEncoder.event(null, "body".getBytes(UTF_8), null, Map.of())));
    }

    private static List<WireEvent> read(EventLog log, StartPosition position) {
        try (EventLog.Cursor cursor = log.seek(position)) {
            return Stream.generate(cursor::next)
                    .takeWhile(Objects::nonNull)
                    .map(WireEvent::new)
                    .toList();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 16, 24})
    void aSegmentWhoseHeaderDisagreesWithItselfIsRefusedByItsName(int field) throws IOException {
        new FileLog(folder).close();
        Path segment = folder.resolve("0000000000000000000.log");
        Files.write(
                segment,
                ByteBuffer.wrap(Files.readAllBytes(segment)).putLong(field, -2).array());

        assertThatThrownBy(() -> new FileLog(folder)).hasMessageContaining(segment + " is damaged");
    }
}
