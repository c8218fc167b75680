package io.millrace.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Calls a bean method for each message of a storage queue, side by side and in no order.
 *
 * <p>The method takes a {@code T} or an {@code Event<T>}. A message is deleted once its call and outputs have succeeded. After its last
 * attempt it moves to the queue {@code NAME-poison}.
 */
@Documented
@ProvidedBy("millrace-queue")
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface QueueTrigger {
    /** The queue. {@code ${setting:default}} is resolved at run time. */
    String value();

    /** The function's name in settings and commands. Empty means the method's name in kebab case. */
    String name() default "";

    /** A name under {@code millrace.connections}. Empty means {@code millrace.storage}. */
    String connection() default "";
}
