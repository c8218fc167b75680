/** A one-node Event Hubs for development and tests. Start at {@link io.millrace.localhub.internal.LocalHub}. */
@NullMarked
package io.millrace.localhub.internal;

import org.jspecify.annotations.NullMarked;
