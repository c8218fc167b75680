/** Reads Microsoft's annotations into our function descriptions. Start at {@link io.millrace.azure.deployment.internal.AzureProcessor}. */
@NullMarked
package io.millrace.azure.deployment.internal;

import org.jspecify.annotations.NullMarked;
