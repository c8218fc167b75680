package io.millrace.functions.internal;

import jakarta.interceptor.InterceptorBinding;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a call that belongs inside its method's transaction: waiting for the result, and encoding the outputs. If that or the method
 * fails, the transaction rolls back. {@link RollbackInterceptor} runs it.
 */
public interface AroundTransaction {
    /** Set just before a transactional function is called, and taken by its interceptor. */
    ThreadLocal<@Nullable AroundTransaction> OF_THIS_CALL = new ThreadLocal<>();

    /** The build gives this to each function that has {@code @Transactional}. */
    @InterceptorBinding
    @Retention(RetentionPolicy.RUNTIME)
    @interface Covered {}

    String TRANSACTIONAL = "jakarta.transaction.Transactional";

    /** Calls the method, and gives a result of the same type that has completed. */
    @Nullable
    Object run(Callable<@Nullable Object> method) throws Exception;

    static boolean covers(Method method) {
        return Stream.of(
                        method.getDeclaredAnnotations(),
                        method.getDeclaringClass().getDeclaredAnnotations())
                .flatMap(Arrays::stream)
                .anyMatch(annotation -> annotation.annotationType().getName().equals(TRANSACTIONAL));
    }
}
