/**
 * The prebuilt host, which runs the folder that Azure's build plugins make. Start at {@link
 * io.millrace.azure.host.internal.FolderHost}.
 */
@NullMarked
package io.millrace.azure.host.internal;

import org.jspecify.annotations.NullMarked;
