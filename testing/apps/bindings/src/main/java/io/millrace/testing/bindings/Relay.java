package io.millrace.testing.bindings;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.Outgoing;

/** Plain Reactive Messaging, with nothing of Millrace's. */
@ApplicationScoped
public class Relay {
    @Incoming("relay")
    @Outgoing("relayed")
    Multi<Message<String>> relay(Multi<Message<String>> messages) {
        // Sixteen at a time, each held for a while of its own, so that their acknowledgements are out of order.
        return messages.onItem()
                .transformToUni(message -> Uni.createFrom()
                        .item(message)
                        .onItem()
                        .delayIt()
                        .by(Duration.ofMillis(
                                1 + Math.floorMod(message.getPayload().hashCode() * 31, 97))))
                .merge(16);
    }
}
