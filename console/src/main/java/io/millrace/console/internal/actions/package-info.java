/** What an operator can do to a function. The command line calls the same code. */
@NullMarked
package io.millrace.console.internal.actions;

import org.jspecify.annotations.NullMarked;
