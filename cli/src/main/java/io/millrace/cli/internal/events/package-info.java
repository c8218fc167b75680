/** The commands that put events into a hub and read them back. */
@NullMarked
package io.millrace.cli.internal.events;

import org.jspecify.annotations.NullMarked;
