package io.millrace.host.internal.records;

import java.util.Locale;

/** What a function reads, spelled as it was configured: a consumer group of a hub, or the like of another trigger. {@link #path()} is its identity. */
public record Group(String namespace, String hub, String name) {
    /** In lower case, as the SDKs write it. */
    public String path() {
        return (namespace + "/" + hub + "/" + name).toLowerCase(Locale.ROOT);
    }

    /** Its log's identity, whatever the consumer group. */
    public String place() {
        return (namespace + "/" + hub).toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return "the consumer group '%s' of the hub '%s'".formatted(name, hub);
    }
}
