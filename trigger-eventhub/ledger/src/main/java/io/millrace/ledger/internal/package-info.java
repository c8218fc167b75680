/**
 * Every path and format in the store; docs/formats.md lists them.
 *
 * <p>{@link io.millrace.ledger.internal.GroupLedger} holds what belongs to a consumer group, in the layout of the Azure
 * SDKs. {@link io.millrace.ledger.internal.AppLedger} holds what belongs to an app. Their methods block, keep no state,
 * and leave it to the caller to try again.
 */
@NullMarked
package io.millrace.ledger.internal;

import org.jspecify.annotations.NullMarked;
