/**
 * The training run for an AOT cache. It takes a host from its start to its first events against stand-ins on loopback, so
 * that the JVM sees the code that a real start needs. Start at {@link io.millrace.eventhub.internal.training.Rehearsal}.
 */
@NullMarked
package io.millrace.eventhub.internal.training;

import org.jspecify.annotations.NullMarked;
