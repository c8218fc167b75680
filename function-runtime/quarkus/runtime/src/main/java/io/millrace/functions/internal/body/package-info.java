/**
 * Reads bodies by one rule: a body gives the value that its sender meant, or an error that names the member and the
 * fix. Start at {@link io.millrace.functions.internal.body.BodyFormat}.
 */
@NullMarked
package io.millrace.functions.internal.body;

import org.jspecify.annotations.NullMarked;
