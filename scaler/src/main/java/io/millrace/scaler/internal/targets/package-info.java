/** What the scaler sets the number of. */
@NullMarked
package io.millrace.scaler.internal.targets;

import org.jspecify.annotations.NullMarked;
