/** What {@link io.millrace.test.TestHub} needs of the running app. */
@NullMarked
package io.millrace.test.internal;

import org.jspecify.annotations.NullMarked;
