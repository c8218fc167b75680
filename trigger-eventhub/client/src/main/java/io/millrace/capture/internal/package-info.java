/** Reads the Avro files of Event Hubs Capture, for functions and for {@code millrace send}. */
@NullMarked
package io.millrace.capture.internal;

import org.jspecify.annotations.NullMarked;
