/** Millrace beside Microsoft's SDK, in one run on one machine. docs/performance.md has the method and the figures. */
@NullMarked
package io.millrace.benchmarks.internal;

import org.jspecify.annotations.NullMarked;
