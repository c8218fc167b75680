package io.millrace.functions.deployment.internal;

import io.millrace.api.ChannelOutput;
import io.millrace.api.ExactlyOnce;
import io.millrace.functions.internal.AroundTransaction;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.functions.internal.Mistakes;
import io.millrace.spi.Binding;
import io.quarkus.bootstrap.classloading.QuarkusClassLoader;
import java.util.Optional;
import org.jboss.jandex.AnnotationInstance;
import org.jboss.jandex.MethodInfo;

/** Reads what a method says about taking effect once, and checks that all it does can be committed. */
record DeliveryFinder(MethodInfo method, Mistakes mistakes) {
    private static final String PROVIDER = "io.millrace.jdbc.internal.PostgresProvider";

    /** Its trigger, with the attributes that say so. */
    Binding mark(Binding trigger) {
        if (declared(ExactlyOnce.class.getName()).isEmpty()) {
            return trigger;
        }
        Binding once = trigger.with(FunctionDescription.EXACTLY_ONCE, "true");
        return declared(AroundTransaction.TRANSACTIONAL).isPresent()
                ? once.with(FunctionDescription.RECEIPTS, "true")
                : once;
    }

    void check(FunctionDescription function, boolean stateful) {
        if ((stateful || function.exactlyOnce()) && method.hasAnnotation(ChannelOutput.class)) {
            mistakes.add(
                    method,
                    "must commit its outputs, but a channel's messages cannot be stored",
                    "Send them to a hub, and on from there with a plain function");
        }
        Optional<AnnotationInstance> transactional = declared(AroundTransaction.TRANSACTIONAL);
        if (stateful && transactional.isPresent()) {
            mistakes.add(
                    method,
                    "is @Transactional, but its transaction cannot be committed together with its state, and so could be repeated",
                    "Send its results to a hub, and write them to the database from a second function");
        } else if (function.trigger().attributes().containsKey(FunctionDescription.RECEIPTS)) {
            checkTransaction(transactional.orElseThrow());
        }
    }

    private void checkTransaction(AnnotationInstance transactional) {
        if (!QuarkusClassLoader.isClassPresentAtRuntime(PROVIDER)) {
            mistakes.add(
                    method,
                    "is @ExactlyOnce and @Transactional, which needs receipts in its database",
                    "Add the dependency io.millrace:millrace-jdbc");
        }
        if (transactional.value() != null && !transactional.value().asEnum().matches("REQUIRED|REQUIRES_NEW")) {
            mistakes.add(
                    method,
                    "is @ExactlyOnce, but begins no transaction",
                    "Remove " + transactional.value().asEnum() + " from @Transactional");
        }
        if (transactional.value("dontRollbackOn") != null) {
            mistakes.add(
                    method,
                    "is @ExactlyOnce, but could commit a call that fails and is then tried again",
                    "Remove dontRollbackOn, and catch those exceptions");
        }
    }

    /** The method's own, or else its class's. */
    private Optional<AnnotationInstance> declared(String annotation) {
        return Optional.ofNullable(method.declaredAnnotation(annotation))
                .or(() -> Optional.ofNullable(method.declaringClass().declaredAnnotation(annotation)));
    }
}
