/** The build's side of the timer extension. */
@NullMarked
package io.millrace.timer.deployment.internal;

import org.jspecify.annotations.NullMarked;
