/**
 * Copies each partition into Avro files, as the service's Capture does. Start at {@link io.millrace.localhub.internal.capture.Capture}.
 *
 * <p>A window is written to a local file, and recorded as closed before it is uploaded. So after a crash the same bytes
 * go to the same name, and files have no gap or overlap. A notice may repeat, as Event Grid's may.
 */
@NullMarked
package io.millrace.localhub.internal.capture;

import org.jspecify.annotations.NullMarked;
