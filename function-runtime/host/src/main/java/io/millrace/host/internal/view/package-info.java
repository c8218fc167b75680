/**
 * The one read model of an app, from which status, the scaler and the console all answer. {@link io.millrace.host.internal.view.AppReader}
 * does the I/O, and blocks. What it gives is immutable, and says who is alive, what waits, and what is wrong.
 */
@NullMarked
package io.millrace.host.internal.view;

import org.jspecify.annotations.NullMarked;
