/** Runs an app's Event Hubs functions on a processor host. Start at {@link io.millrace.eventhub.internal.EventHubHost}. */
@NullMarked
package io.millrace.eventhub.internal;

import org.jspecify.annotations.NullMarked;
