/** What the host needs of the world, and how it waits for it. Every future here completes on the loop that asked. */
@NullMarked
package io.millrace.host.internal.env;

import org.jspecify.annotations.NullMarked;
