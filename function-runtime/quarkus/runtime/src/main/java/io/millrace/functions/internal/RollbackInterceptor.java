package io.millrace.functions.internal;

import io.millrace.common.internal.Failures;
import jakarta.annotation.Priority;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InvocationContext;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.Transactional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rolls a failed call's transaction back, since its event will be tried again. By itself, a checked exception would commit it. */
@Interceptor
@AroundTransaction.Covered
@Priority(RollbackInterceptor.JUST_INSIDE_THE_TRANSACTION)
public class RollbackInterceptor {
    static final int JUST_INSIDE_THE_TRANSACTION = Interceptor.Priority.PLATFORM_BEFORE + 201;

    private final TransactionSynchronizationRegistry transactions;

    RollbackInterceptor(TransactionSynchronizationRegistry transactions) {
        this.transactions = transactions;
    }

    @AroundInvoke
    @Nullable
    Object around(InvocationContext context) throws Exception {
        AroundTransaction call = AroundTransaction.OF_THIS_CALL.get();
        AroundTransaction.OF_THIS_CALL.remove();
        if (call == null) {
            return context.proceed();
        }
        try {
            return call.run(context::proceed);
        } catch (Exception failure) {
            Throwable cause = Failures.unwrap(failure);
            boolean spared = Stream.of(
                            context.getInterceptorBinding(Transactional.class).dontRollbackOn())
                    .anyMatch(type -> type.isInstance(cause));
            if (!spared && transactions.getTransactionStatus() == Status.STATUS_ACTIVE) {
                transactions.setRollbackOnly();
            }
            throw failure;
        }
    }
}
