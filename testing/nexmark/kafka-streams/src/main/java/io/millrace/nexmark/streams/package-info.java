/** Nexmark's queries 5, 8, 11 and 17 on Kafka Streams. */
@NullMarked
package io.millrace.nexmark.streams;

import org.jspecify.annotations.NullMarked;
