/** The commands that run a scaler. */
@NullMarked
package io.millrace.cli.internal.scale;

import org.jspecify.annotations.NullMarked;
