package io.millrace.host.internal.delivery;

import static java.util.Objects.requireNonNull;

import io.millrace.host.internal.partition.LogFunction;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.Records;
import io.millrace.spi.Sink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One partition's dead letters, as a place that committed outputs go to. */
record LetterSink(LogFunction function, String partition) implements Sink.Durable<LetterSink.Change> {
    /** Stores a letter, or with no letter and no content, removes the one with this id. */
    record Change(String id, @Nullable DeadLetter letter, DeadLetter.@Nullable Content content) {
        static Change removal(String id) {
            return new Change(id, null, null);
        }
    }

    @Override
    public String id() {
        return "dead-letters";
    }

    @Override
    public byte[] toBytes(Change change) {
        return Records.toBytes(change);
    }

    @Override
    public Change fromBytes(byte[] stored) {
        try {
            return Records.read("of a committed dead letter", stored, Change.class);
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }

    @Override
    public long weigh(Change change) {
        return change.content() == null
                ? 0
                : 2L
                        * (change.content().event().length
                                + change.content().trace().length());
    }

    @Override
    public Object route(Change change) {
        return change.id();
    }

    @Override
    public int maxItems() {
        return 1;
    }

    @Override
    public CompletionStage<List<Answer>> write(List<Change> changes) {
        Change change = changes.getFirst();
        CompletableFuture<?> written = change.letter() == null
                ? function.letters().remove(change.id())
                : function.letters()
                        .store(change.letter(), requireNonNull(change.content()))
                        .thenAccept(this::countIfNew);
        return written.thenApply(unused -> List.of(Answer.WRITTEN));
    }

    @Override
    public String toString() {
        return "the dead letters";
    }

    private void countIfNew(boolean isNew) {
        if (isNew) {
            function.observer().deadLettered(partition);
        }
    }
}
