package io.millrace.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a method that takes a value as an earlier version stored it, and returns it as the state's present type. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Upgrade {
    /** The {@link Keep#version()} that it reads. */
    int from();

    /** The state, if several have the method's return type. */
    String name() default "";
}
