/**
 * Reads Microsoft's annotations, of any version, from bytecode. A build uses it for an app with our pom, and the prebuilt host for a
 * folder. Start at {@link io.millrace.azure.internal.reader.AzureApp}.
 */
@NullMarked
package io.millrace.azure.internal.reader;

import org.jspecify.annotations.NullMarked;
