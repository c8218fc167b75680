/** What a function and the engine see of each other. */
@NullMarked
package io.millrace.engine.internal.call;

import org.jspecify.annotations.NullMarked;
