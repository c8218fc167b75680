/** The stores that come with Millrace. {@link io.millrace.store.internal.Stores} opens one from its setting. */
@NullMarked
package io.millrace.store.internal;

import org.jspecify.annotations.NullMarked;
