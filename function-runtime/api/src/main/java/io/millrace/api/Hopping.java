package io.millrace.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Like {@link Tumbling}, for windows that overlap. The method is called once for each window that an event is in. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Hopping {
    /** How long a window is, such as {@code 10m}. */
    String size();

    /** How often one starts. */
    String every();
}
