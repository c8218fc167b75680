package io.millrace.host.internal.records;

import io.millrace.store.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * Who holds a partition.
 *
 * @param owner empty once it has been released
 * @param tenure tells one claim from another by the same owner; empty if an SDK wrote the record
 */
public record Ownership(String owner, String tenure) {
    /** What the ids of Millrace hosts start with. Any other owner is taken for an Azure SDK. */
    public static final String OUR_PREFIX = "millrace-";

    public static final Ownership RELEASED = new Ownership("", "");

    /** The longest that any SDK waits before it takes a partition that is not renewed. */
    private static final Duration SDK_EXPIRY = Duration.ofSeconds(120);

    /** Whether a host of ours holds it, and has neither released it nor named a successor. */
    public boolean isClaimed() {
        return !tenure.isEmpty();
    }

    /** Whether an SDK host holds this, going by the store's clock alone. */
    public static boolean heldBySdk(Stored<Ownership> stored, Instant storeTime) {
        String owner = stored.value().owner();
        return !owner.isEmpty()
                && !owner.startsWith(OUR_PREFIX)
                && stored.modified().plus(SDK_EXPIRY).isAfter(storeTime);
    }

    static Ownership read(Entry entry) {
        return new Ownership(
                entry.metadata().getOrDefault("ownerid", ""), entry.metadata().getOrDefault("millracetenure", ""));
    }

    Map<String, String> metadata() {
        // Go's SDK fails on an empty owner beside any other key.
        return tenure.isEmpty() ? Map.of("ownerid", owner) : Map.of("ownerid", owner, "millracetenure", tenure);
    }
}
