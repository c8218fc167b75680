/**
 * The training run for an AOT cache. It takes a host from its start to its first events against stand-ins on loopback, so
 * that the JVM sees the code that a real start needs. Start at {@link io.millrace.training.internal.Rehearsal}.
 */
@NullMarked
package io.millrace.training.internal;

import org.jspecify.annotations.NullMarked;
