/**
 * The service's rules, whatever protocol a request came by. Start at {@link
 * io.millrace.localhub.internal.model.Namespace}. A refusal is a {@link io.millrace.amqp.internal.HubException}. All
 * state belongs to the hub's one loop.
 */
@NullMarked
package io.millrace.localhub.internal.model;

import org.jspecify.annotations.NullMarked;
