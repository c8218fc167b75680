package io.millrace.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a class one function that keeps state for each key, and whose events each take effect once.
 *
 * <p>Its methods may take {@link State}, {@link MapState} and {@link Timers}. Calls for one key come one at a time, and a call that
 * fails changes nothing. Several triggers in the class are a join by key.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Stateful {
    /** The function's name in settings and commands. Empty means the class's name in kebab case. */
    String name() default "";
}
