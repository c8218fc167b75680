package io.millrace.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Keeps a method's state apart for windows of one size, which follow each other and are aligned to 1970-01-01T00:00Z. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Tumbling {
    /** The size, such as {@code 5m}. The units are {@code ms}, {@code s}, {@code m}, {@code h} and {@code d}. */
    String value() default "";

    /** The same, by the name that {@link Hopping} has for it. */
    String size() default "";
}
