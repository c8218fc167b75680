package io.millrace.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Keeps a method's state apart for each burst of a key's events. It gets them in time order. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Session {
    /** A session ends this long after its last event, such as {@code 30m}. */
    String gap();

    /** The longest that a session may last. Empty means no limit. */
    String max() default "";
}
