/** Nexmark's queries 5, 8, 11 and 17 on Flink. */
@NullMarked
package io.millrace.nexmark.flink;

import org.jspecify.annotations.NullMarked;
