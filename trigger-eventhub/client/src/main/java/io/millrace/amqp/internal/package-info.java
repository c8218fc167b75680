/**
 * What the client and the local hub share.
 *
 * <p>proton-j runs the protocol, driven by a {@link io.millrace.amqp.internal.Pump}. Events bypass its message codec,
 * which decodes everything at once and has room for only one body section: {@link
 * io.millrace.amqp.internal.WireEvent} reads them lazily, and {@link io.millrace.amqp.internal.EventEncoder} writes them.
 */
@NullMarked
package io.millrace.amqp.internal;

import org.jspecify.annotations.NullMarked;
