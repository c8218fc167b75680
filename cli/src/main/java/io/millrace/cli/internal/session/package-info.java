/** What every command has: its settings, its connections and its terminal. */
@NullMarked
package io.millrace.cli.internal.session;

import org.jspecify.annotations.NullMarked;
