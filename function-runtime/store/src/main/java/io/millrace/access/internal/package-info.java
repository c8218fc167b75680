/**
 * How an app, the scaler and the command line reach Azure. Start at {@link io.millrace.access.internal.Access}.
 *
 * <p>No message or {@code toString} here quotes a setting's value, since any of them may hold a secret.
 */
@NullMarked
package io.millrace.access.internal;

import org.jspecify.annotations.NullMarked;
