package io.millrace.eventhub.deployment.internal;

import io.quarkus.builder.item.SimpleBuildItem;

/** Where dev mode's console is. There is one only if the app's checkpoints, and so its triggers, are local. */
final class DevConsoleBuildItem extends SimpleBuildItem {
    final String address;

    DevConsoleBuildItem(String address) {
        this.address = address;
    }
}
