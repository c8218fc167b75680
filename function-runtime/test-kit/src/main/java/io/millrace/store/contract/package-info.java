/** The test that every {@link io.millrace.store.Store} must pass. */
@NullMarked
package io.millrace.store.contract;

import org.jspecify.annotations.NullMarked;
