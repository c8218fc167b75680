/** The receive benchmark's function, as it would be written for Azure Functions. */
@NullMarked
package io.millrace.benchmarks.azure;

import org.jspecify.annotations.NullMarked;
