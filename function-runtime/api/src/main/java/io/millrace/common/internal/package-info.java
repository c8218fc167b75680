/** What every module needs: the loop and its clocks, back-off, and the wording of failures. */
@NullMarked
package io.millrace.common.internal;

import org.jspecify.annotations.NullMarked;
