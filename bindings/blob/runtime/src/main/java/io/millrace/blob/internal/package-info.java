/** Blobs as inputs and outputs, and Capture files as bodies. Start at {@link io.millrace.blob.internal.BlobBindings}. */
@NullMarked
package io.millrace.blob.internal;

import org.jspecify.annotations.NullMarked;
