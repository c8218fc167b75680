/** Functions for benchmarks and for tests of real processes. Each run enables one of them. */
@NullMarked
package io.millrace.benchmarks.app;

import org.jspecify.annotations.NullMarked;
