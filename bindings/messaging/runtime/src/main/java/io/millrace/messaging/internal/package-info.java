/**
 * Event Hubs as a connector of Reactive Messaging, and channels as outputs. Start at {@link
 * io.millrace.messaging.internal.EventHubConnector}.
 *
 * <p>An incoming channel is a function like any other: each event is one call, which ends when its message is
 * acknowledged. So handover, checkpoints, dead letters and scaling need nothing of their own.
 */
@NullMarked
package io.millrace.messaging.internal;

import org.jspecify.annotations.NullMarked;
