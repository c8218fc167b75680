package io.millrace.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Says more about a {@link State} or {@link MapState} parameter. One of the parameters with a name may say it for all. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface Keep {
    /** The name that it is stored under. Empty means the parameter's. */
    String name() default "";

    /** For how long a value or an entry is kept after it was set, such as {@code 7d}, by the hub's time. Empty means until it is cleared. */
    String ttl() default "";

    /** Raise it when the type changes in a way that needs an {@link Upgrade}. */
    int version() default 1;

    /** In a method with a window: whether it belongs to the key, and so outlasts the window. */
    boolean acrossWindows() default false;
}
