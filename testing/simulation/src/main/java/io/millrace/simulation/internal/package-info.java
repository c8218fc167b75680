/**
 * Runs a fleet of real hosts and engines on one thread, against a simulated clock, store and hub.
 *
 * <p>Start at {@link io.millrace.simulation.internal.Simulation}, which a test steers, and {@link
 * io.millrace.simulation.internal.RandomRun}, which steers it from a seed. {@link
 * io.millrace.simulation.internal.History} checks the promises at every step. The same seed gives the same run.
 */
@NullMarked
package io.millrace.simulation.internal;

import org.jspecify.annotations.NullMarked;
