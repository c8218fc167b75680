package io.millrace.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Adds a function's result, or each value of a list or of an {@link Output} parameter, to a storage queue. A missing queue is created. */
@Documented
@ProvidedBy("millrace-queue")
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.PARAMETER})
public @interface QueueOutput {
    /** The queue. {@code ${setting:default}} is resolved at run time. */
    String value();

    /** A name under {@code millrace.connections}. Empty means {@code millrace.storage}. */
    String connection() default "";
}
