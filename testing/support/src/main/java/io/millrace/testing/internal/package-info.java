/** Real programs for tests and benchmarks to run against. Everything here stays on loopback. */
@NullMarked
package io.millrace.testing.internal;

import org.jspecify.annotations.NullMarked;
