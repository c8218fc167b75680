/** Bounds what a host holds in bytes: waiting events and unsent outputs, and what running calls decode and return. */
@NullMarked
package io.millrace.engine.internal.memory;

import org.jspecify.annotations.NullMarked;
