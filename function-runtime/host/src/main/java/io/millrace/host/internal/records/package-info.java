/**
 * Every path and format in the store; docs/formats.md lists them.
 *
 * <p>{@link io.millrace.host.internal.records.GroupRecords} holds what belongs to the readers of one log, and {@link
 * io.millrace.host.internal.records.AppRecords} what belongs to an app. Their methods block, keep no state, and leave it to
 * the caller to try again. A member that was added after a format's first release may be null.
 */
@NullMarked
package io.millrace.host.internal.records;

import org.jspecify.annotations.NullMarked;
