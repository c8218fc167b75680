/** The build's side of the cosmos extension. */
@NullMarked
package io.millrace.cosmos.deployment.internal;

import org.jspecify.annotations.NullMarked;
