package io.millrace.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives a function the content of a blob, such as reference data. It is parsed once, shared by all calls, and read again
 * when it changes, so do not modify it.
 *
 * <p>The parameter is a {@code byte[]}, a {@code String} or a type that the app's Jackson mapper reads; or an {@code
 * Optional} of one, if the blob may be missing.
 */
@Documented
@ProvidedBy("millrace-blob")
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface BlobInput {
    /** {@code container/name}. The name may hold the same expressions as that of a {@link BlobOutput}. */
    String value();

    /** A name under {@code millrace.connections}. Empty means {@code millrace.storage}. */
    String connection() default "";
}
