/**
 * For writing a binding of your own: an annotation that gives a function an input, or takes its outputs. Start at {@link
 * io.millrace.spi.Outlet} or {@link io.millrace.spi.Inlet}. Millrace then gives it ordering, retries, the byte budget, and a
 * checkpoint that waits for its outputs.
 */
@NullMarked
package io.millrace.spi;

import org.jspecify.annotations.NullMarked;
