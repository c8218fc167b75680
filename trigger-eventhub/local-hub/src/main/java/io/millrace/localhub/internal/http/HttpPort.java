package io.millrace.localhub.internal.http;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.millrace.amqp.internal.ByteStream;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.Wire;
import io.millrace.localhub.internal.amqp.Peer;
import io.millrace.localhub.internal.model.Namespace;
import io.millrace.localhub.internal.model.Traffic;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.function.ToLongFunction;

/** What the HTTP port serves: sends, AMQP over WebSockets, and metrics. */
public record HttpPort(Namespace namespace, EventLoop loop) {
    public void handle(HttpServerRequest request) {
        String path = requireNonNullElse(request.path(), "").replace("%24", "$");
        String peer = request.remoteAddress().hostAddress();
        if (path.startsWith(Wire.WEB_SOCKET_PATH)) {
            request.toWebSocket().onSuccess(socket -> Peer.serve(namespace, loop, ByteStream.of(socket), peer));
        } else if (path.equals("/metrics") && request.method().equals(HttpMethod.GET)) {
            try {
                namespace.gate().admit(peer);
                request.response()
                        .putHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
                        .end(metrics());
            } catch (HubException refusal) {
                SendApi.refuse(request, refusal.kind().status, refusal);
            }
        } else {
            new SendApi(namespace).handle(request);
        }
    }

    private String metrics() {
        return counter("incoming_events", "Events that were stored.", traffic -> traffic.eventsIn)
                + counter("incoming_bytes", "The bytes of those events.", traffic -> traffic.bytesIn)
                + counter("outgoing_events", "Events that were read.", traffic -> traffic.eventsOut)
                + counter("outgoing_bytes", "The bytes of those events.", traffic -> traffic.bytesOut)
                + counter(
                        "throttled_requests",
                        "Sends that were refused or delayed for throughput.",
                        traffic -> traffic.throttled)
                + gauge(
                        "throughput_units",
                        "The units in force; 0 for no limit.",
                        namespace.throughput().units())
                + gauge("connections", "Open connections of every protocol.", namespace.connections());
    }

    /** A hub's name has no character that a label would need escaped. */
    private String counter(String name, String help, ToLongFunction<Traffic> value) {
        return heading(name + "_total", help, "counter")
                + namespace.hubs().stream()
                        .map(hub -> "millrace_hub_" + name + "_total{hub=\"" + hub.name() + "\"} "
                                + value.applyAsLong(hub.traffic()) + "\n")
                        .collect(joining());
    }

    private static String gauge(String name, String help, int value) {
        return heading(name, help, "gauge") + "millrace_hub_" + name + " " + value + "\n";
    }

    private static String heading(String name, String help, String type) {
        return "# HELP millrace_hub_%s %s\n# TYPE millrace_hub_%1$s %s\n".formatted(name, help, type);
    }
}
