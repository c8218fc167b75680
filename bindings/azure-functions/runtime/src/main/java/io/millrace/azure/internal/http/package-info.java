/**
 * Serves HTTP functions on a port of their own, apart from health and metrics. Start at {@link
 * io.millrace.azure.internal.http.HttpFunctions}. Nothing here runs on the host's loop for long, or blocks.
 */
@NullMarked
package io.millrace.azure.internal.http;

import org.jspecify.annotations.NullMarked;
