/** The real scaling policy beside models of KEDA's and Azure Functions' published rules, on a simulated app. */
@NullMarked
package io.millrace.benchmarks.internal.scaling;

import org.jspecify.annotations.NullMarked;
