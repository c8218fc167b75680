/** What the console shows of an app, made from one view of it after another. */
@NullMarked
package io.millrace.console.internal.overview;

import org.jspecify.annotations.NullMarked;
