package io.millrace.functions.internal;

import io.millrace.api.Decoder;
import io.millrace.api.Event;
import io.millrace.engine.internal.Call;
import io.millrace.engine.internal.Incoming;
import io.millrace.engine.internal.RetryPolicy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Decodes a call's events, and rejects those that cannot be decoded. */
public final class InputReader {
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
                byte[] body = event.body();
                if (decoder.equals(Decoders.RAW)) {
                    decoded.add(new DecodedEvent<>(event, body));
                } else {
                    byte[] unpacked = gzip.unpack(body);
                    gained += unpacked.length - body.length;
                    decode(new DecodedEvent<>(event, unpacked), decoded);
                }
            } catch (Exception undecodable) {
                if (retry.waitsOn(undecodable)) {
                    throw undecodable;
                }
                call.reject(event, undecodable);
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
            throw new IOException("The body decodes to null, which a function cannot take.");
        }
        into.add(new DecodedEvent<>(raw.source(), body));
    }
}
