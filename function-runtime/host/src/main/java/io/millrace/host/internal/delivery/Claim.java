package io.millrace.host.internal.delivery;

import io.millrace.common.internal.Loop;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.commit.CommitLog;
import io.millrace.host.internal.commit.Duplicates;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.partition.Fence;
import io.millrace.host.internal.partition.HostContext;
import io.millrace.host.internal.partition.LogFunction;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.HeadRecords;
import io.millrace.state.internal.keys.FiringLetters;
import java.util.concurrent.CompletableFuture;

/** One partition that this host has claimed. */
record Claim(HostContext host, LogFunction function, String partition, Fence fence) {
    Environment env() {
        return host.env();
    }

    Loop loop() {
        return host.env().loop();
    }

    String hub() {
        return function.log().group().hub();
    }

    String subject() {
        return function.subject(partition);
    }

    CompletableFuture<CommitLog> openHead(boolean mustExist) {
        return CommitLog.open(
                env(),
                new HeadRecords(env().store(), function.log().group(), partition),
                host.build(),
                mustExist,
                fence::prove);
    }

    Duplicates duplicates(String hub, Commit.Marks marks) {
        return new Duplicates(subject(), hub, partition, marks);
    }

    /** What a dead letter has kept, as its function gets it. */
    Incoming restore(DeadLetter letter, byte[] original) {
        if (DeadLetter.OUTPUT.equals(letter.part())) {
            throw new Problem.Refusal(
                    "It is an output that its sink refused, and no call can be made for it. Send it by other means, or purge it.");
        }
        return FiringLetters.isFiring(letter.part())
                ? FiringLetters.restore(letter.partition(), original)
                : Element.restore(function.log().restore(letter.hub(), letter.partition(), original), letter.part());
    }
}
