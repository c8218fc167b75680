/**
 * An Event Hubs client on proton-j. Start at {@link io.millrace.client.internal.HubClient}.
 *
 * <p>It reconnects when it is next used, but never repeats a request: only the caller knows whether that is safe. All
 * state belongs to one {@link io.millrace.amqp.internal.EventLoop}, where every future completes and listener runs.
 */
@NullMarked
package io.millrace.client.internal;

import org.jspecify.annotations.NullMarked;
