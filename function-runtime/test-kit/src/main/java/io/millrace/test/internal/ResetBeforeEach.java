package io.millrace.test.internal;

import io.quarkus.arc.Arc;
import io.quarkus.test.junit.callback.QuarkusTestBeforeEachCallback;
import io.quarkus.test.junit.callback.QuarkusTestMethodContext;
import java.util.Objects;
import java.util.stream.Stream;

/** Begins each test afresh, if its class has a {@code TestHub}. */
public class ResetBeforeEach implements QuarkusTestBeforeEachCallback {
    @Override
    public void beforeEach(QuarkusTestMethodContext context) {
        boolean usesTheHub = Stream.concat(Stream.of(context.getTestInstance()), context.getOuterInstances().stream())
                .flatMap(instance ->
                        Stream.<Class<?>>iterate(instance.getClass(), Objects::nonNull, Class::getSuperclass))
                .flatMap(type -> Stream.of(type.getDeclaredFields()))
                .anyMatch(field -> field.getType().getName().equals("io.millrace.test.TestHub"));
        if (usesTheHub) {
            Arc.container().instance(LocalApp.class).get().reset();
        }
    }
}
