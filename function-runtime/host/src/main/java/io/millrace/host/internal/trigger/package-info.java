/** What a trigger gives the host. Each has one of the three shapes of {@link io.millrace.host.internal.trigger.Trigger}. */
@NullMarked
package io.millrace.host.internal.trigger;

import org.jspecify.annotations.NullMarked;
