package io.millrace.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Sends a function's result, or what it adds to an {@link Output} parameter, to a channel of Reactive Messaging. The
 * checkpoint waits for the channel's acknowledgement, and a message that it refuses is sent again.
 */
@Documented
@ProvidedBy("millrace-messaging")
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.PARAMETER})
public @interface ChannelOutput {
    /** The channel's name. */
    String value();
}
