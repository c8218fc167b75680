/** The service's AMQP endpoint. Start at {@link io.millrace.localhub.internal.amqp.Peer}. */
@NullMarked
package io.millrace.localhub.internal.amqp;

import org.jspecify.annotations.NullMarked;
