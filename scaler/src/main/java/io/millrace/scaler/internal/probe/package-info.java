/** Reads what the policy needs from the store and the hubs. It blocks, and belongs to the scaler's one thread. */
@NullMarked
package io.millrace.scaler.internal.probe;

import org.jspecify.annotations.NullMarked;
