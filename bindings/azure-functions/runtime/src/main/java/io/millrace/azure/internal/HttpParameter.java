package io.millrace.azure.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.microsoft.azure.functions.HttpMethod;
import com.microsoft.azure.functions.HttpRequestMessage;
import com.microsoft.azure.functions.HttpResponseMessage;
import com.microsoft.azure.functions.HttpStatus;
import com.microsoft.azure.functions.HttpStatusType;
import io.millrace.azure.internal.http.BadRequest;
import io.millrace.azure.internal.http.HttpEvent;
import io.millrace.engine.internal.call.Call;
import java.lang.reflect.Type;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives an HTTP function its request, or only the body if that is what it takes. */
final class HttpParameter implements TriggerParameter {
    private final boolean whole;
    private final Shape body;
    private final Bodies.Reader reader;

    HttpParameter(AppJson json, Type parameter) {
        this.whole = Shape.of(parameter).raw() == HttpRequestMessage.class;
        this.body = Shape.of(whole ? Shape.argument(parameter) : parameter);
        Bodies.Reader typed = Bodies.reader(json, body.type());
        this.reader = body.raw() == Object.class
                ? bytes -> Json.strictly(new String(bytes, UTF_8)).isPresent()
                        ? typed.read(bytes)
                        : new String(bytes, UTF_8)
                : typed;
    }

    @Override
    public Read read(Call call) {
        HttpEvent event = (HttpEvent) call.events().getFirst();
        try {
            Object value =
                    body.wrap(event.body().length == 0 && !body.raw().isPrimitive() ? null : reader.read(event.body()));
            return new Read(call.events(), whole ? new Request(event, value) : value);
        } catch (RuntimeException unreadable) {
            throw new BadRequest("The body is not the JSON that this function takes.", unreadable);
        }
    }

    private record Request(HttpEvent event, @Nullable Object body) implements HttpRequestMessage<@Nullable Object> {
        @Override
        public URI getUri() {
            return event.uri();
        }

        @Override
        public HttpMethod getHttpMethod() {
            return HttpMethod.value(event.method());
        }

        @Override
        public Map<String, String> getHeaders() {
            return event.headers();
        }

        @Override
        public Map<String, String> getQueryParameters() {
            return event.query();
        }

        @Override
        public @Nullable Object getBody() {
            return body;
        }

        @Override
        public HttpResponseMessage.Builder createResponseBuilder(HttpStatus status) {
            return new HttpResponse(status);
        }

        @Override
        public HttpResponseMessage.Builder createResponseBuilder(HttpStatusType status) {
            return new HttpResponse(status);
        }
    }
}
