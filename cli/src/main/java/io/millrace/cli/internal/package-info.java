/** The command line. Start at {@link io.millrace.cli.internal.Millrace}; each command is a class beside it or below. */
@NullMarked
package io.millrace.cli.internal;

import org.jspecify.annotations.NullMarked;
