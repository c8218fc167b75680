package io.millrace.amqp.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.apache.qpid.proton.Proton;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.engine.Connection;
import org.apache.qpid.proton.engine.Delivery;
import org.apache.qpid.proton.engine.EndpointState;
import org.apache.qpid.proton.engine.Link;
import org.apache.qpid.proton.engine.Receiver;
import org.apache.qpid.proton.engine.Sender;
import org.apache.qpid.proton.engine.Session;
import org.apache.qpid.proton.engine.Transport;
import org.junit.jupiter.api.Test;

/** proton-j sends random streams to links on the short cut and off it, and is the judge of our credit and outcomes. */
class ShortcutTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final EnumSet<EndpointState> NEW = EnumSet.of(EndpointState.UNINITIALIZED);
    private static final EnumSet<EndpointState> OPEN = EnumSet.of(EndpointState.ACTIVE);

    private final Random random = new Random(SEED);
    private final Connection client = Proton.connection();
    private final Connection server = Proton.connection();
    private final Transport clientTransport = bind(client);
    private final Transport serverTransport = bind(server);
    private final Shortcut shortcut = new Shortcut(
            frame -> Pump.feed(clientTransport, frame), frame -> Pump.feed(serverTransport, ByteBuffer.wrap(frame)));

    @Test
    void randomStreamsArriveWholeAndInOrderWithExactlyTheCreditGiven() {
        System.out.println("Seed: " + SEED);
        List<Flow> flows = new ArrayList<>(List.of(new Flow(false), new Flow(true), new Flow(true)));
        for (int round = 0; round < 1500; round++) {
            Flow flow = flows.get(random.nextInt(flows.size()));
            switch (random.nextInt(20)) {
                case 0 -> {
                    flow.sendSome();
                    flow.close();
                    flows.set(flows.indexOf(flow), new Flow(flow.direct != null));
                }
                case 1, 2, 3, 4, 5 -> flow.grant(random.nextInt(1, 30));
                default -> flow.sendSome();
            }
            if (random.nextInt(3) == 0) {
                exchange();
                flows.forEach(Flow::check);
            }
        }
        assertThat(clientTransport.getCondition()).isNull();
        assertThat(serverTransport.getCondition()).isNull();
    }

    @Test
    void aFrameOverTheLimitIsRefusedAtItsHeader() {
        assertThatThrownBy(() -> shortcut.read(ByteBuffer.allocate(8).putInt(0, Wire.MAX_FRAME_SIZE + 1)))
                .hasMessageContaining("limit of 65536");
    }

    private final class Flow {
        final List<byte[]> sent = new ArrayList<>();
        final List<byte[]> received = new ArrayList<>();
        final List<Delivery> unsettled = new ArrayList<>();
        final Receiver receiver;
        final DirectLink direct;
        final Sender sender;
        int granted;

        Flow(boolean onShortcut) {
            Session session = client.session();
            session.open();
            receiver = session.receiver("link-" + random.nextLong());
            direct = onShortcut
                    ? shortcut.claim(
                            receiver.getName(),
                            (buffer, from, to) -> received.add(Arrays.copyOfRange(buffer, from, to)))
                    : null;
            receiver.open();
            grant(random.nextInt(5));
            exchange();
            server.sessionHead(NEW, OPEN).open();
            sender = (Sender) server.linkHead(NEW, OPEN);
            sender.open();
        }

        void grant(int credit) {
            granted += credit;
            if (direct == null) {
                receiver.flow(credit);
            } else {
                direct.addCredit(credit);
            }
        }

        void sendSome() {
            for (int left = Math.min(sender.getCredit(), random.nextInt(10)); left > 0; left--) {
                byte[] message =
                        new byte[random.nextInt(10) == 0 ? random.nextInt(1, 200_000) : random.nextInt(1, 500)];
                random.nextBytes(message);
                Delivery delivery = Transfers.send(sender, sent.size(), 0, message);
                sent.add(message);
                if (direct != null && random.nextInt(5) == 0) {
                    unsettled.add(delivery);
                } else {
                    delivery.settle();
                }
            }
        }

        void close() {
            Optional.ofNullable(direct).ifPresent(DirectLink::close);
            for (Link end : List.of(receiver, sender)) {
                end.close();
                exchange();
                end.getSession().close();
            }
            exchange();
        }

        void check() {
            while (direct == null && Transfers.nextComplete(receiver) != null) {
                received.add(Transfers.take(receiver));
            }
            assertThat(received).containsExactlyElementsOf(sent);
            assertThat(sender.getCredit()).isEqualTo(granted - sent.size());
            assertThat(unsettled)
                    .allMatch(delivery -> delivery.remotelySettled() && delivery.getRemoteState() instanceof Accepted);
        }
    }

    private void exchange() {
        while (clientTransport.pending() > 0 || serverTransport.pending() > 0) {
            while (clientTransport.pending() > 0) {
                Pump.feed(serverTransport, take(clientTransport, Integer.MAX_VALUE));
            }
            while (serverTransport.pending() > 0) {
                shortcut.read(take(
                        serverTransport, random.nextBoolean() ? random.nextInt(1, 20) : random.nextInt(1, 300_000)));
            }
        }
    }

    private static ByteBuffer take(Transport transport, int most) {
        byte[] bytes = new byte[Math.min(most, transport.pending())];
        transport.head().get(bytes);
        transport.pop(bytes.length);
        return ByteBuffer.wrap(bytes);
    }

    private static Transport bind(Connection connection) {
        Transport transport = Proton.transport();
        transport.setMaxFrameSize(Wire.MAX_FRAME_SIZE);
        transport.bind(connection);
        connection.setContainer("test");
        connection.open();
        return transport;
    }
}
