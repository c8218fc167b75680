package io.millrace.scaler.internal.targets;

import java.io.IOException;
import java.time.Duration;

/** Says whether this scaler is the one that acts. */
public interface Leadership {
    Leadership ALWAYS = now -> true;

    /** Takes or renews the lead if it can. {@code now} is on the scaler's own steady clock. */
    boolean leads(Duration now) throws IOException;
}
