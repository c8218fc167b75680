/**
 * Decides how many instances an app should have. Everything here is a pure function: start at {@link
 * io.millrace.scaler.internal.policy.Policy}, which takes a sample and its own earlier state, and gives the next.
 */
@NullMarked
package io.millrace.scaler.internal.policy;

import org.jspecify.annotations.NullMarked;
