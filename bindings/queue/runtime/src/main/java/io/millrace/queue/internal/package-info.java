/**
 * Storage queues, in Azure or in a folder. Start at {@link io.millrace.queue.internal.QueueBindings}. Only that class and its config
 * know Quarkus, since the command line uses the rest.
 */
@NullMarked
package io.millrace.queue.internal;

import org.jspecify.annotations.NullMarked;
