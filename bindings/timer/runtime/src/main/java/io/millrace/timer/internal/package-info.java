/**
 * Runs functions on a schedule. Start at {@link io.millrace.timer.internal.TimerSource}, which carries out what {@link
 * io.millrace.timer.internal.TimerPlan} decides.
 */
@NullMarked
package io.millrace.timer.internal;

import org.jspecify.annotations.NullMarked;
