package io.millrace.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Calls a bean method for the events of a hub.
 *
 * <p>The method takes a {@code T}, {@code Event<T>}, {@code List<T>} or {@code List<Event<T>>}; a list is a batch from
 * one partition. It may also take an {@link Invocation} and {@link Output}s, and it may block. Delivery is at least
 * once: after a crash, the events since the last checkpoint come again.
 */
@Documented
@ProvidedBy("millrace-eventhub")
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface EventHubTrigger {
    /** The hub. {@code ${setting:default}} is resolved at run time. Empty means the connection's {@code EntityPath}. */
    String value() default "";

    /** The function's name in settings and commands. Empty means the method's name in kebab case. */
    String name() default "";

    /** The consumer group, which no other function may read on this hub. */
    String consumerGroup() default "$Default";

    /** A name under {@code millrace.connections}. Empty means {@code millrace.connection}. */
    String connection() default "";

    /** Which calls may run at the same time. */
    Ordering ordering() default Ordering.PARTITION;

    /**
     * What {@link Ordering#KEY} orders by: {@code system:NAME}, {@code property:NAME} or {@code body:/json/pointer}.
     * Empty means the partition key. A partition's events that have no key are ordered among themselves.
     */
    String key() default "";

    /**
     * In a {@link Stateful} class, where an event's time is: {@code body:/json/pointer}, {@code property:NAME} or {@code system:NAME}. Empty
     * means the time at which it was enqueued.
     */
    String time() default "";

    /**
     * Which events it is for: {@code property:NAME=VALUE}, {@code system:NAME=VALUE} or {@code body:/json/pointer=VALUE}. Others are passed over.
     * Methods of one class with the same hub and group, and a {@code when} each, are one function that is named for the class.
     */
    String when() default "";

    /** Makes an event of each element: of the array at a JSON pointer such as {@code /records}, of the whole body for {@code /}, or of {@code lines}. */
    String split() default "";
}
