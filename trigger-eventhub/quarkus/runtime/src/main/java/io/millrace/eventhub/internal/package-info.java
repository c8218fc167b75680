/** Gives an app's functions their hubs, as triggers and as outputs. */
@NullMarked
package io.millrace.eventhub.internal;

import org.jspecify.annotations.NullMarked;
