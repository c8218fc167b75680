package io.millrace.localhub.internal.kafka;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.localhub.internal.model.Hub;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetSocket;
import io.vertx.core.parsetools.RecordParser;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** One Kafka client's connection. It answers requests one at a time, as the protocol's order demands. */
final class KafkaPeer {
    /** An event of 1 MB and its envelope. Before the login, far less will do. */
    private static final int MAX_REQUEST = Hub.MAX_MESSAGE_SIZE + (64 << 10);

    private static final int MAX_REQUEST_BEFORE_LOGIN = 16 << 10;

    private final KafkaEndpoint endpoint;
    private final NetSocket socket;
    private final RecordParser frames;
    private final Login login;
    private final Fetches fetches;
    private boolean awaitsSize = true;
    private boolean awaitsBareToken;
    private boolean refused;

    /** Before the next request is read. */
    private Duration pause = Duration.ZERO;

    KafkaPeer(KafkaEndpoint endpoint, NetSocket socket) {
        this.endpoint = endpoint;
        this.socket = socket;
        this.frames = RecordParser.newFixed(Integer.BYTES, socket);
        this.login = new Login(endpoint.namespace, socket.remoteAddress().hostAddress());
        this.fetches = new Fetches(endpoint, login);
    }

    void start() {
        socket.closeHandler(unused -> fetches.close());
        frames.exceptionHandler(failure -> socket.close()).handler(this::read);
    }

    private void read(Buffer bytes) {
        if (awaitsSize) {
            int size = bytes.getInt(0);
            if (size < 1 || size > (login.isDone() ? MAX_REQUEST : MAX_REQUEST_BEFORE_LOGIN)) {
                frames.pause();
                socket.close();
                return;
            }
            frames.fixedSizeMode(size);
        } else {
            frames.pause().fixedSizeMode(Integer.BYTES);
            completedFuture(bytes.getBytes())
                    .thenCompose(this::answer)
                    .thenAcceptAsync(this::send, endpoint.loop)
                    .exceptionally(this::drop);
        }
        awaitsSize = !awaitsSize;
    }

    /** A request that makes no sense costs its connection, as it does on a broker. */
    private @Nullable Void drop(Throwable failure) {
        System.getLogger("io.millrace.hub").log(Level.DEBUG, "Closing a Kafka connection", failure);
        socket.close();
        return null;
    }

    private void send(Optional<ByteBuffer> response) {
        response.map(Utils::toArray)
                .ifPresentOrElse(
                        bytes -> socket.write(
                                        Buffer.buffer().appendInt(bytes.length).appendBytes(bytes))
                                .onSuccess(written -> goOn()),
                        this::goOn);
    }

    private void goOn() {
        if (refused) {
            socket.close();
        } else {
            endpoint.loop.schedule(pause, frames::resume);
            pause = Duration.ZERO;
        }
    }

    private CompletableFuture<Optional<ByteBuffer>> answer(byte[] bytes) {
        if (awaitsBareToken) {
            awaitsBareToken = false;
            login.plain(bytes);
            return completedFuture(Optional.of(ByteBuffer.allocate(0)));
        }
        ByteBuffer frame = ByteBuffer.wrap(bytes);
        RequestHeader header = RequestHeader.parse(frame);
        if (!Apis.serves(header) && header.apiKey() == ApiKeys.API_VERSIONS) {
            return completedFuture(Optional.of(
                    encode(header, Apis.versions().setErrorCode(Errors.UNSUPPORTED_VERSION.code()), (short) 0)));
        }
        if (!Apis.serves(header)) {
            throw new IllegalArgumentException(header.apiKey() + " is not served in this version");
        }
        ApiMessage request = AbstractRequest.parseRequest(
                        header.apiKey(), header.apiVersion(), new ByteBufferAccessor(frame))
                .request
                .data();
        boolean unanswered = request instanceof ProduceRequestData produce && produce.acks() == 0;
        return handle(request, header)
                .thenApply(response ->
                        unanswered ? Optional.empty() : Optional.of(encode(header, response, header.apiVersion())));
    }

    private CompletableFuture<? extends ApiMessage> handle(ApiMessage message, RequestHeader header) {
        return switch (message) {
            case ApiVersionsRequestData versions -> completedFuture(Apis.versions());
            case SaslHandshakeRequestData handshake -> {
                SaslHandshakeResponseData response = Login.handshake(handshake);
                awaitsBareToken = header.apiVersion() == 0 && response.errorCode() == 0;
                yield completedFuture(response);
            }
            case SaslAuthenticateRequestData token -> {
                SaslAuthenticateResponseData response = login.authenticate(token);
                refused = response.errorCode() != 0;
                yield completedFuture(response);
            }
            default -> {
                login.requireDone();
                yield handleLoggedIn(message, header);
            }
        };
    }

    private CompletableFuture<? extends ApiMessage> handleLoggedIn(ApiMessage message, RequestHeader header) {
        Topics topics = new Topics(endpoint, login, socket.localAddress().port());
        GroupApi groups = new GroupApi(endpoint, login);
        return switch (message) {
            case MetadataRequestData request -> completedFuture(topics.metadata(request, header.apiVersion()));
            case FindCoordinatorRequestData request -> completedFuture(topics.coordinator(request));
            case ListOffsetsRequestData request -> completedFuture(topics.offsets(request));
            case InitProducerIdRequestData request -> completedFuture(endpoint.producers.newProducer(request));
            case ProduceRequestData request -> {
                ProduceResponseData response = new Produce(endpoint, login).handle(request);
                pause = Duration.ofMillis(response.throttleTimeMs());
                if (request.acks() == 0) {
                    refuseUnanswered(response);
                }
                yield completedFuture(response);
            }
            case FetchRequestData request -> fetches.handle(request);
            case JoinGroupRequestData request -> groups.join(request, header.apiVersion());
            case SyncGroupRequestData request -> groups.sync(request);
            case HeartbeatRequestData request -> completedFuture(groups.heartbeat(request));
            case LeaveGroupRequestData request -> completedFuture(groups.leave(request));
            case OffsetCommitRequestData request -> completedFuture(groups.commit(request));
            case OffsetFetchRequestData request -> completedFuture(groups.committed(request));
            default -> throw new IllegalStateException(header.apiKey() + " is advertised but not handled");
        };
    }

    /** A producer that wants no answers can learn of a refusal only as it does from a broker: by losing its connection. */
    private void refuseUnanswered(ProduceResponseData response) {
        response.responses().stream()
                .flatMap(topic -> topic.partitionResponses().stream())
                .map(partition -> Errors.forCode(partition.errorCode()))
                .filter(error -> error != Errors.NONE)
                .findFirst()
                .ifPresent(error -> {
                    System.getLogger("io.millrace.hub")
                            .log(
                                    Level.WARNING,
                                    "Records of a Kafka producer with acks=0 were refused: " + error.message());
                    refused = true;
                });
    }

    private static ByteBuffer encode(RequestHeader request, ApiMessage response, short version) {
        ResponseHeader header = request.toResponseHeader();
        return RequestUtils.serialize(header.data(), header.headerVersion(), response, version);
    }
}
