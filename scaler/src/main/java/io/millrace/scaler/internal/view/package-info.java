/** What the scaler shows over HTTP. All of it is read-only, and none of it makes the browser ask anyone else for anything. */
@NullMarked
package io.millrace.scaler.internal.view;

import org.jspecify.annotations.NullMarked;
