package io.millrace.azure.internal;

import static java.util.Objects.requireNonNullElse;

import com.microsoft.azure.functions.HttpResponseMessage;
import com.microsoft.azure.functions.HttpStatus;
import com.microsoft.azure.functions.HttpStatusType;
import io.millrace.azure.internal.http.Reply;
import io.millrace.spi.Payload;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A response as a function builds it. As in Azure it is its own builder, so it can still be changed once it is built. */
final class HttpResponse implements HttpResponseMessage, HttpResponseMessage.Builder {
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private HttpStatusType status;
    private @Nullable Object body;

    HttpResponse(HttpStatusType status) {
        this.status = status;
    }

    /** Any value but a response is the body of a 200. */
    static Reply reply(Object value, Values values) {
        HttpResponseMessage response = value instanceof HttpResponseMessage given
                ? given
                : new HttpResponse(HttpStatus.OK).body(value).build();
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (response instanceof HttpResponse ours) {
            headers.putAll(ours.headers);
        }
        Object body = response.getBody() instanceof Optional<?> optional ? optional.orElse(null) : response.getBody();
        if (body == null) {
            return new Reply(response.getStatusCode(), headers, new byte[0]);
        }
        Payload payload = values.one(body);
        headers.putIfAbsent(
                "Content-Type",
                body instanceof byte[] || body instanceof Byte[]
                        ? "application/octet-stream"
                        : requireNonNullElse(payload.contentType(), "text/plain") + "; charset=utf-8");
        return new Reply(response.getStatusCode(), headers, payload.bytes());
    }

    @Override
    public HttpStatusType getStatus() {
        return status;
    }

    @Override
    public @Nullable String getHeader(String name) {
        return headers.get(name);
    }

    @Override
    public @Nullable Object getBody() {
        return body;
    }

    @Override
    public HttpResponseMessage.Builder status(HttpStatusType other) {
        status = other;
        return this;
    }

    @Override
    public HttpResponseMessage.Builder header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    @Override
    public HttpResponseMessage.Builder body(@Nullable Object other) {
        body = other;
        return this;
    }

    @Override
    public HttpResponseMessage build() {
        return this;
    }
}
