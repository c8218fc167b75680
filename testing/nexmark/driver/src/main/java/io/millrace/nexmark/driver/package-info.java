/** The {@code bin/bench nexmark} command. Start at {@link io.millrace.nexmark.driver.Nexmark}. */
@NullMarked
package io.millrace.nexmark.driver;

import org.jspecify.annotations.NullMarked;
