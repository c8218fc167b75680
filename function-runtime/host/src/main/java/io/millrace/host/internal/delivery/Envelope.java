package io.millrace.host.internal.delivery;

import io.millrace.engine.internal.call.Forwarded;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.lane.Lane;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An event that goes into the lane as its elements, all at once. It is opened only when there may be room for it. */
public final class Envelope extends Forwarded {
    private static final int MOST_ELEMENTS = 100_000;

    /** Gives the bodies of an event's elements, and perhaps one more than {@code most}. Its errors are fit for a dead letter. */
    public interface Opener {
        List<byte[]> open(byte[] body, int most) throws IOException;
    }

    private final Opener opener;
    private @Nullable List<Incoming> contents;
    private int size;

    Envelope(Incoming event, Opener opener) {
        super(event);
        this.opener = opener;
    }

    /** Never empty. Where there is no element, the event stands in: to be passed, or to become a dead letter. */
    List<Incoming> contents() {
        if (contents == null) {
            contents = open();
            size = contents.stream()
                            .mapToInt(part -> part.size() + Lane.OVERHEAD)
                            .sum()
                    - Lane.OVERHEAD;
        }
        return contents;
    }

    /** Such that the lane charges as much as its elements will give back. */
    @Override
    public int size() {
        contents();
        return size;
    }

    private List<Incoming> open() {
        try {
            List<byte[]> bodies = opener.open(source().body(), MOST_ELEMENTS);
            if (bodies.size() > MOST_ELEMENTS) {
                throw new IOException("The event has over 100,000 elements. Send them in several events.");
            }
            return bodies.isEmpty()
                    ? List.of(Forwarded.passed(source()))
                    : IntStream.range(0, bodies.size())
                            .<Incoming>mapToObj(index -> new Element(source(), index, bodies.size(), bodies.get(index)))
                            .toList();
        } catch (IOException | RuntimeException unreadable) {
            return List.of(new Forwarded(source()) {
                @Override
                public byte[] body() {
                    throw new IllegalArgumentException(unreadable);
                }
            });
        }
    }
}
