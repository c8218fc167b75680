package io.millrace.localhub.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.amqp.internal.Authentication;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.HubException;
import io.millrace.localhub.internal.auth.Address;
import io.millrace.localhub.internal.auth.Grant;
import io.millrace.localhub.internal.auth.Right;
import io.millrace.localhub.internal.model.Hub;
import io.millrace.localhub.internal.model.Namespace;
import io.millrace.localhub.internal.model.Partition;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** What one connection has proved by SASL PLAIN, with a connection string for its password. */
final class Login {
    private static final String MECHANISM = "PLAIN";
    private static final String USER = "$ConnectionString";
    private static final Instant NEVER = Instant.parse("9999-01-01T00:00:00Z");

    private final Namespace namespace;
    private final String peer;
    private @Nullable Grant grant;

    Login(Namespace namespace, String peer) {
        this.namespace = namespace;
        this.peer = peer;
    }

    static SaslHandshakeResponseData handshake(SaslHandshakeRequestData request) {
        Errors error = request.mechanism().equals(MECHANISM) ? Errors.NONE : Errors.UNSUPPORTED_SASL_MECHANISM;
        return new SaslHandshakeResponseData().setErrorCode(error.code()).setMechanisms(List.of(MECHANISM));
    }

    SaslAuthenticateResponseData authenticate(SaslAuthenticateRequestData request) {
        try {
            plain(request.authBytes());
            return new SaslAuthenticateResponseData();
        } catch (HubException | IllegalArgumentException refused) {
            return new SaslAuthenticateResponseData()
                    .setErrorCode(Errors.SASL_AUTHENTICATION_FAILED.code())
                    .setErrorMessage(refused.getMessage());
        }
    }

    void plain(byte[] token) {
        String[] parts = new String(token, UTF_8).split("\0", -1);
        if (parts.length != 3 || !parts[1].equals(USER)) {
            throw new IllegalArgumentException("The user must be " + USER + ", and the password a connection string.");
        }
        ConnectionString connection = ConnectionString.parse("The password", parts[2]);
        if (!(connection.authentication() instanceof Authentication.Sas sas)) {
            throw new IllegalArgumentException("The password must be a connection string with a key or a signature.");
        }
        String resource =
                "sb://" + connection.host() + "/" + connection.entityPath().orElse("");
        Grant verified =
                namespace.gate().verify(sas.credential().token(resource, NEVER).text(), peer);
        grant = verified.require(verified.scope(), null, namespace.now());
    }

    boolean isDone() {
        return grant != null;
    }

    Grant requireDone() {
        return requireNonNull(grant, "The client has not logged in");
    }

    /** Whether there is some hub that this connection may read. */
    boolean listens() {
        return requireDone()
                .refusal(requireDone().scope(), Right.LISTEN, namespace.now())
                .isEmpty();
    }

    /** Throws the {@link org.apache.kafka.common.errors.ApiException} that says why not. With no right named, any will do. */
    Hub hub(String topic, @Nullable Right right) {
        if (requireDone().refusal(Address.parse(topic), right, namespace.now()).isPresent()) {
            throw Errors.TOPIC_AUTHORIZATION_FAILED.exception();
        }
        try {
            return namespace.hub(topic);
        } catch (HubException unknown) {
            throw Errors.UNKNOWN_TOPIC_OR_PARTITION.exception();
        }
    }

    Partition partition(String topic, int index, @Nullable Right right) {
        List<Partition> partitions = hub(topic, right).partitions();
        if (index < 0 || index >= partitions.size()) {
            throw Errors.UNKNOWN_TOPIC_OR_PARTITION.exception();
        }
        return partitions.get(index);
    }

    /** Runs one part of a request, and gives the error code for it. */
    static short codeOf(Runnable part) {
        try {
            part.run();
            return Errors.NONE.code();
        } catch (org.apache.kafka.common.errors.ApiException refused) {
            return Errors.forException(refused).code();
        } catch (UncheckedIOException disk) {
            return Errors.KAFKA_STORAGE_ERROR.code();
        }
    }
}
