package io.millrace.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Sends a function's result, or what it adds to an {@link Output} parameter, to a hub. It also names the hub of an injected {@link Sender}.
 *
 * <p>Outputs are sent only if the call succeeds, and the checkpoint waits until the hub has accepted them. An output
 * takes its input's partition key, unless it is an {@link OutputEvent} with a key of its own.
 */
@Documented
@ProvidedBy("millrace-eventhub")
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.PARAMETER, ElementType.FIELD})
public @interface EventHubOutput {
    /** The hub. {@code ${setting:default}} is resolved at run time. Empty means the connection's {@code EntityPath}. */
    String value() default "";

    /** A name under {@code millrace.connections}. Empty means {@code millrace.connection}. */
    String connection() default "";
}
