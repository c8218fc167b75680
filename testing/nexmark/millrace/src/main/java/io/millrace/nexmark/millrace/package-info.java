/** Nexmark's queries 5, 8, 11 and 17 on Millrace. Each run enables one of them. */
@NullMarked
package io.millrace.nexmark.millrace;

import org.jspecify.annotations.NullMarked;
