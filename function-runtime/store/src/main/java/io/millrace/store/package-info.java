/** Where hosts keep what they share. Implement {@link io.millrace.store.Store} to bring a store of your own. */
@NullMarked
package io.millrace.store;

import org.jspecify.annotations.NullMarked;
