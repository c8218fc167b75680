/**
 * For testing functions. {@link io.millrace.test.TestHub} runs them on the local hub in a {@code @QuarkusTest}; {@link
 * io.millrace.test.TestEvent}, {@link io.millrace.test.TestOutput} and {@link io.millrace.test.TestInvocation} are for
 * calling them directly.
 */
@NullMarked
package io.millrace.test;

import org.jspecify.annotations.NullMarked;
