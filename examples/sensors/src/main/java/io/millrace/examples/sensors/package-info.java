/** State, windows and timers: a daily average for each sensor, and an alarm when one falls silent. */
@NullMarked
package io.millrace.examples.sensors;

import org.jspecify.annotations.NullMarked;
