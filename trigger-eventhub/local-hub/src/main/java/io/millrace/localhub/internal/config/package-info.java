/** Reads the local hub's config file. Start at {@link io.millrace.localhub.internal.config.ConfigFile}. */
@NullMarked
package io.millrace.localhub.internal.config;

import org.jspecify.annotations.NullMarked;
