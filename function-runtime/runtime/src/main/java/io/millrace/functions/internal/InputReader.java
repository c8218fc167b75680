package io.millrace.functions.internal;

import io.millrace.api.Decoder;
import io.millrace.engine.internal.Call;
import io.millrace.engine.internal.Incoming;
import io.millrace.engine.internal.RetryPolicy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Turns a call's events into the function's argument, and rejects those that cannot be decoded. */
record InputReader(FunctionDescription.Input shape, Decoder<?> decoder, Gzip gzip, RetryPolicy retry) {
    /** Gives the events that could be decoded. Throwing fails the whole call. */
    List<DecodedEvent<?>> decode(Call call) throws Exception {
        List<Incoming> events = call.events();
        List<DecodedEvent<?>> decoded = new ArrayList<>(events.size());
        long gained = 0;
        for (Incoming event : events) {
            try {
                byte[] body = event.body();
                if (!decoder.equals(Decoders.RAW)) {
                    int packedLength = body.length;
                    body = gzip.unpack(body);
                    gained += body.length - packedLength;
                }
                decoded.add(decode(new DecodedEvent<>(event, body)));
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

    Object argument(List<DecodedEvent<?>> events) {
        if (shape.batch()) {
            return shape.withMetadata()
                    ? new ArrayList<>(events)
                    : events.stream().map(DecodedEvent::body).collect(Collectors.toCollection(ArrayList::new));
        }
        return shape.withMetadata() ? events.getFirst() : events.getFirst().body();
    }

    private DecodedEvent<?> decode(DecodedEvent<byte[]> raw) throws Exception {
        if (decoder.equals(Decoders.RAW)) {
            return raw;
        }
        Object body = decoder.decode(raw);
        if (body == null) {
            throw new IOException("The body decodes to null, which a function cannot take.");
        }
        return new DecodedEvent<>(raw.source(), body);
    }
}
