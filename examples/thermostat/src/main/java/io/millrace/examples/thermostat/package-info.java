/** The front page's function. */
@NullMarked
package io.millrace.examples.thermostat;

import org.jspecify.annotations.NullMarked;
