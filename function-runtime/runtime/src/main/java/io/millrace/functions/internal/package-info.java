/**
 * Makes callable functions of what the build found. It names no trigger or binding: their extensions take functions from
 * {@link io.millrace.functions.internal.Functions}, and give outputs through {@link io.millrace.functions.internal.SinkProvider}.
 */
@NullMarked
package io.millrace.functions.internal;

import org.jspecify.annotations.NullMarked;
