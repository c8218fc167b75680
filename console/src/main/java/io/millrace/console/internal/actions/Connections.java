package io.millrace.console.internal.actions;

import io.millrace.client.internal.HubClient;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.store.Store;

/** What the operator's credentials reach. Any thread may ask. */
public interface Connections {
    Store store();

    /** For the connection with this name, which is empty for the default one. It throws, saying why, if there is none. */
    HubClient client(String connection);

    /** The same for a function's own hub, provided that the connection leads to where the function reads. */
    HubClient client(PublishedFunction function);
}
