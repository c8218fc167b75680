package io.millrace.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says that each event's outputs take effect once. They are committed with the checkpoint, and sent afterwards with numbers by which
 * any Millrace reader drops a copy. With {@code @Transactional} and {@code millrace-jdbc}, so does what a call writes to its database.
 *
 * <p>The call itself may be repeated, and so may anything else that it does. A {@link Stateful} class has this without asking.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface ExactlyOnce {}
