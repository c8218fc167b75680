/**
 * Makes callable functions of what the build found. It names no trigger or binding. Their extensions take functions from
 * {@link io.millrace.functions.internal.Functions}, and plug in as beans: {@link io.millrace.spi.Outlet.Provider},
 * {@link io.millrace.spi.Inlet.Provider}, {@link io.millrace.functions.internal.ProgrammingModel} and {@link
 * io.millrace.functions.internal.CallWrapper}.
 */
@NullMarked
package io.millrace.functions.internal;

import org.jspecify.annotations.NullMarked;
