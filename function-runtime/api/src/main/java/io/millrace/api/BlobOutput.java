package io.millrace.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Writes a function's result, or what it adds to an {@link Output} parameter, as one blob for each call. A single value
 * is the blob; a list, or the values of an {@code Output}, are JSON Lines. The checkpoint waits until it is written.
 */
@Documented
@ProvidedBy("millrace-blob")
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.PARAMETER})
public @interface BlobOutput {
    /**
     * {@code container/name}. The name may hold {@code {partition}}, {@code {sequence}}, {@code {key}}, {@code {date}},
     * {@code {date:yyyy/MM/dd}} and {@code {body.member}}. {@code ${setting:default}} is resolved at run time.
     */
    String value();

    /** A name under {@code millrace.connections}. Empty means {@code millrace.storage}. */
    String connection() default "";
}
