package io.millrace.localhub.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubException.Kind;
import io.millrace.localhub.internal.auth.Address;
import io.millrace.localhub.internal.auth.Right;
import io.millrace.localhub.internal.model.Hub;
import io.millrace.localhub.internal.model.Namespace;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.io.UncheckedIOException;
import java.net.URLDecoder;

/** Serves {@code POST /HUB/messages}, {@code /HUB/partitions/ID/messages} and {@code /HUB/publishers/NAME/messages}. */
final class SendApi {
    private final Namespace namespace;

    SendApi(Namespace namespace) {
        this.namespace = namespace;
    }

    void handle(HttpServerRequest request) {
        Buffer body = Buffer.buffer();
        // Past the limit the rest is read and dropped, because most clients see no answer until they have sent it all.
        request.handler(chunk -> {
            if (body.length() <= Hub.MAX_MESSAGE_SIZE) {
                body.appendBuffer(chunk);
            }
        });
        request.endHandler(unused -> {
            try {
                send(request, body);
                request.response().setStatusCode(201).end();
            } catch (HubException refusal) {
                refuse(request, refusal.kind().status, refusal);
            } catch (IllegalArgumentException invalid) {
                refuse(request, 400, invalid);
            } catch (UncheckedIOException disk) {
                refuse(request, 500, disk);
            }
        });
    }

    private void send(HttpServerRequest request, Buffer body) {
        String path = URLDecoder.decode(requireNonNullElse(request.path(), "").replace("+", "%2B"), UTF_8);
        Address address = Address.parse(path);
        boolean toPartition = address.matches("*", "partitions", "*", "messages");
        boolean asPublisher = address.matches("*", "publishers", "*", "messages");
        if (!request.method().equals(HttpMethod.POST)
                || !(address.matches("*", "messages") || toPartition || asPublisher)) {
            throw new HubException(Kind.NOT_FOUND, "Events are sent with POST /HUB/messages.");
        }
        namespace
                .gate()
                .verify(
                        requireNonNullElse(request.getHeader("Authorization"), ""),
                        request.remoteAddress().hostAddress())
                .require(address, Right.SEND, namespace.now());
        Hub hub = namespace.hub(address.part(0));
        if (body.length() > Hub.MAX_MESSAGE_SIZE) {
            throw Hub.tooLarge(request.bytesRead(), Hub.MAX_MESSAGE_SIZE);
        }
        HttpBatch batch = HttpBatch.read(request.headers(), body.getBytes());
        String key = asPublisher ? path.split("/+", -1)[3] : batch.key();
        if (key != null) {
            EventEncoder.checkKey(key);
        }
        namespace.publish(hub, toPartition ? hub.partition(address.part(2)) : hub.route(key), batch.events(), key);
    }

    static void refuse(HttpServerRequest request, int status, Exception reason) {
        request.response()
                .setStatusCode(status)
                .putHeader("Content-Type", "text/plain; charset=utf-8")
                .putHeader("X-Content-Type-Options", "nosniff")
                .end(reason.getMessage() + "\n");
    }
}
