package io.millrace.host.internal.trigger;

import io.millrace.host.internal.records.Group;
import io.millrace.spi.Binding;
import java.util.Optional;

/** Where a function's events come from. Each shape also says how much work waits, which is all that the scaler needs of it. */
public sealed interface Trigger permits PartitionedLog, LeasedMessages, Requests {
    /** What it reads. Its {@code toString} is for an operator. */
    Group group();

    /** Its name under {@code millrace.connections}, or empty. */
    default String connection() {
        return "";
    }

    /** From which the scaler and the command line can make the same trigger again. It must hold no secret. */
    default Optional<Binding> description() {
        return Optional.empty();
    }
}
