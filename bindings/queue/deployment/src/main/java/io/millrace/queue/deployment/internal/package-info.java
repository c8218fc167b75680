/** The build's side of the queue extension. */
@NullMarked
package io.millrace.queue.deployment.internal;

import org.jspecify.annotations.NullMarked;
