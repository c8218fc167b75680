package io.millrace.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Upserts a function's result, or each value of a list or of an {@link Output} parameter, as a document in Cosmos DB.
 *
 * <p>Give each document an {@code id} that follows from its event, so that a repeated call replaces it. One without gets a random id.
 */
@Documented
@ProvidedBy("millrace-cosmos")
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.PARAMETER})
public @interface CosmosOutput {
    /** Here and below, {@code ${setting:default}} is resolved at run time. */
    String database();

    String container();

    /** A name under {@code millrace.connections}. */
    String connection() default "cosmos";

    /** A path such as {@code /customer}. If it is given, a missing database or container is created with that partition key. */
    String createWithPartitionKey() default "";
}
