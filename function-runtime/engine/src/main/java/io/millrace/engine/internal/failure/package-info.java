/**
 * Tells a bad event from a bad day. Start at {@link io.millrace.engine.internal.failure.FailurePolicy}, a pure function;
 * docs/failures.md describes it for users.
 */
@NullMarked
package io.millrace.engine.internal.failure;

import org.jspecify.annotations.NullMarked;
