/** All that a function's code imports. Start at {@link io.millrace.api.EventHubTrigger}. */
@NullMarked
package io.millrace.api;

import org.jspecify.annotations.NullMarked;
