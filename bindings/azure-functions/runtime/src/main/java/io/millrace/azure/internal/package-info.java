/** Calls functions that have Microsoft's annotations, as Azure Functions would. Start at {@link io.millrace.azure.internal.AzureModel}. */
@NullMarked
package io.millrace.azure.internal;

import org.jspecify.annotations.NullMarked;
