/** The build's side of the Event Hubs extension. The local hub is a dependency of this module only, so no packaged app has it. */
@NullMarked
package io.millrace.eventhub.deployment.internal;

import org.jspecify.annotations.NullMarked;
