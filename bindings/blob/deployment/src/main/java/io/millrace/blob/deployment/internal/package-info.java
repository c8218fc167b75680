/** Plugs the blob annotations in, and checks their paths at build time. */
@NullMarked
package io.millrace.blob.deployment.internal;

import org.jspecify.annotations.NullMarked;
