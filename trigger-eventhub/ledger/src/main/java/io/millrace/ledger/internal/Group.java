package io.millrace.ledger.internal;

import java.util.Locale;

/** A consumer group of a hub, spelled as it was configured. {@link #path()} is its identity. */
public record Group(String namespace, String hub, String name) {
    /** In lower case, as the SDKs write it. */
    public String path() {
        return (namespace + "/" + hub + "/" + name).toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return "the consumer group '%s' of the hub '%s'".formatted(name, hub);
    }
}
