/** Sets an app's number of instances by its backlog. Start at {@link io.millrace.scaler.internal.Scaler}: probe, policy, target, view. */
@NullMarked
package io.millrace.scaler.internal;

import org.jspecify.annotations.NullMarked;
