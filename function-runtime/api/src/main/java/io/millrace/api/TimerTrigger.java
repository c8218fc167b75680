package io.millrace.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Calls a bean method on a schedule, on one instance at a time. The scaler wakes the app for it.
 *
 * <p>The method may take an {@link Occurrence}, an {@link Invocation} and {@link Output}s. However many occurrences were missed, they
 * run once, as past due. One that comes while the last is still running is skipped.
 */
@Documented
@ProvidedBy("millrace-timer")
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface TimerTrigger {
    /**
     * A cron expression of six fields, seconds first, or of five; or a period such as {@code 90s} or {@code 01:30:00}.
     * {@code ${setting:default}} is resolved at run time.
     */
    String value();

    /** The function's name in settings and commands. Empty means the method's name in kebab case. */
    String name() default "";

    /** The time zone of a cron expression, such as {@code Europe/Oslo}. */
    String zone() default "UTC";
}
