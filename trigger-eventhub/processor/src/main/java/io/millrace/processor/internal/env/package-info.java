/** What the processor needs of the world, and how it waits for it. Every future here completes on the host's loop. */
@NullMarked
package io.millrace.processor.internal.env;

import org.jspecify.annotations.NullMarked;
