/**
 * The Kafka endpoint, on kafka-clients' own protocol classes. Start at {@link io.millrace.localhub.internal.kafka.KafkaPeer}.
 *
 * <p>A topic is a hub, an offset is a sequence number, and the one broker leads and coordinates everything. All of it
 * belongs to the hub's loop.
 */
@NullMarked
package io.millrace.localhub.internal.kafka;

import org.jspecify.annotations.NullMarked;
