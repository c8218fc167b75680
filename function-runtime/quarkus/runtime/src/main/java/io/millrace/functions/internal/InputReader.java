package io.millrace.functions.internal;

import io.millrace.api.Decoder;
import io.millrace.api.Event;
import io.millrace.engine.internal.call.Call;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.engine.internal.call.Undecodable;
import io.millrace.functions.internal.body.BadBodyException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Decodes a call's events, and rejects those that cannot be decoded. */
public final class InputReader {
    private static final int WORTH_MEASURING = 4096;

    private final Decoder<?> decoder;
    private final Gzip gzip;
    private final RetryPolicy retry;

    InputReader(Decoder<?> decoder, Gzip gzip, RetryPolicy retry) {
        this.decoder = decoder;
        this.gzip = gzip;
        this.retry = retry;
    }

    /** Gives the events that could be decoded. Throwing fails the whole call. */
    public List<Event<?>> decode(Call call) throws Exception {
        List<Incoming> events = call.events();
        List<Event<?>> decoded = new ArrayList<>(events.size());
        long gained = 0;
        for (Incoming event : events) {
            try {
                if (decoder.equals(Decoders.RAW)) {
                    decoded.add(event.hasPlainBody() ? new RawEvent(event) : new DecodedEvent<>(event, event.body()));
                } else {
                    byte[] body = event.body();
                    byte[] unpacked = gzip.unpack(body);
                    gained += unpacked.length - body.length;
                    call.decoded(sizeOnceDecoded(unpacked));
                    decode(new DecodedEvent<>(event, unpacked), decoded);
                }
            } catch (Exception undecodable) {
                if (retry.waitsOn(undecodable)) {
                    throw undecodable;
                }
                call.reject(event, new Undecodable(undecodable));
            }
            if (gained > gzip.limit()) {
                // The engine halves a batch that fails, until each part is within the limit.
                throw gzip.overLimit();
            }
        }
        return decoded;
    }

    private void decode(DecodedEvent<byte[]> raw, List<Event<?>> into) throws Exception {
        if (decoder instanceof Splitter<?> splitter) {
            List<?> parts = splitter.split(raw);
            IntStream.range(0, parts.size())
                    .forEach(part -> into.add(new DecodedEvent<>(raw.source(), parts.get(part), part)));
            return;
        }
        Object body = decoder.decode(raw);
        if (body == null) {
            throw new BadBodyException("The body decodes to null, which a function cannot take.");
        }
        into.add(new DecodedEvent<>(raw.source(), body));
    }

    /** The JVM does not count what a virtual thread allocates, so this goes by what maps and lists would take for the JSON. */
    private static long sizeOnceDecoded(byte[] body) {
        if (body.length < WORTH_MEASURING) {
            return 4L * body.length;
        }
        long size = 2L * body.length;
        for (byte b : body) {
            size += b == '{' || b == '[' ? 96 : b == ',' || b == ':' ? 48 : 0;
        }
        return size;
    }
}
