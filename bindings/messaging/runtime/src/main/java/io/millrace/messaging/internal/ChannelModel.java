package io.millrace.messaging.internal;

import com.fasterxml.jackson.databind.JavaType;
import io.millrace.api.Decoder;
import io.millrace.api.Event;
import io.millrace.engine.internal.call.Handler;
import io.millrace.functions.internal.InputReader;
import io.millrace.functions.internal.ProgrammingModel;
import io.millrace.functions.internal.Wiring;
import io.quarkus.arc.impl.ParameterizedTypeImpl;
import io.vertx.core.Vertx;
import io.vertx.core.impl.VertxInternal;
import jakarta.inject.Singleton;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Calls an incoming channel as a function. Its one parameter type is the payload's, in Jackson's canonical form. */
@Singleton
public class ChannelModel implements ProgrammingModel {
    public static final String NAME = "channel";

    /** The trigger's attribute that names the channel. */
    public static final String CHANNEL = "channel";

    private final VertxInternal vertx;
    private final ClassLoader appLoader = Thread.currentThread().getContextClassLoader();
    private final Map<String, Inflow> inflows = new ConcurrentHashMap<>();

    ChannelModel(Vertx vertx) {
        this.vertx = (VertxInternal) vertx;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Callable<Handler> prepare(Wiring wiring) {
        Inflow inflow = inflow(wiring.function().trigger().attribute(CHANNEL));
        JavaType payload = wiring.json()
                .getTypeFactory()
                .withClassLoader(appLoader)
                .constructFromCanonical(wiring.function().parameterTypes().getFirst());
        boolean withMetadata = payload.hasRawClass(Event.class);
        return () -> {
            InputReader reader = wiring.input(plain(withMetadata ? payload.containedTypeOrUnknown(0) : payload));
            return call -> CompletableFuture.allOf(reader.decode(call).stream()
                    .map(event -> inflow.offer(call, withMetadata ? event : event.body(), event))
                    .toArray(CompletableFuture<?>[]::new));
        };
    }

    /** One thread takes each call and offers it, so messages are in their partition's order though many await their acknowledgement. */
    @Override
    public Executor threads(Executor shared) {
        return new ThreadPoolExecutor(0, 1, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
            Thread thread = Thread.ofVirtual().name("millrace-channel").unstarted(task);
            thread.setContextClassLoader(appLoader);
            return thread;
        });
    }

    Inflow inflow(String channel) {
        return inflows.computeIfAbsent(channel, unused -> new Inflow(vertx.createEventLoopContext()));
    }

    /** The type in the JDK's own terms, by which a {@link Decoder} bean is looked up. */
    private static Type plain(JavaType type) {
        List<JavaType> arguments = type.getBindings().getTypeParameters();
        return type.isArrayType() || arguments.isEmpty()
                ? type.getRawClass()
                : new ParameterizedTypeImpl(
                        type.getRawClass(),
                        arguments.stream().map(ChannelModel::plain).toArray(Type[]::new));
    }
}
