package io.millrace.blob.internal;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.api.CaptureFile;
import io.millrace.api.Event;
import io.millrace.functions.internal.Splitter;
import io.millrace.store.internal.Blobs;
import io.quarkus.arc.ClientProxy;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;

/** Makes a {@link CaptureFile} of each {@code CaptureFileCreated} notice in a body, in either of Event Grid's schemas. */
@Singleton
public class CaptureNotices implements Splitter<CaptureFile> {
    private static final String CREATED = "Microsoft.EventHub.CaptureFileCreated";
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Blobs account;
    private final OpenFiles open;

    CaptureNotices(BlobBindings bindings, BlobConfig config, OpenFiles open) {
        this.account = bindings.blobs(config.captureConnection().orElse(""));
        this.open = open;
    }

    @Override
    public List<CaptureFile> split(Event<byte[]> event) throws IOException, URISyntaxException {
        JsonNode body = JSON.readTree(event.body());
        List<CaptureFile> files = new ArrayList<>();
        for (JsonNode notice : body.isArray() ? body : List.of(body)) {
            String type =
                    notice.path(notice.has("eventType") ? "eventType" : "type").asText();
            if (type.isEmpty()) {
                throw new IOException("The body is no notice from Event Grid: it has neither eventType nor type.");
            }
            if (type.equals(CREATED)) {
                files.add(new StoredCaptureFile(
                        account,
                        pathOf(new URI(notice.at("/data/fileUrl").asText().replace(" ", "%20"))),
                        notice.path("subject").asText().replaceFirst(".*/", ""),
                        notice.at("/data/partitionId").asText(),
                        ClientProxy.unwrap(open)));
            }
        }
        return files;
    }

    /** Anyone who can send to the hub chooses the address, so only its container and name are used. */
    private String pathOf(URI address) throws IOException {
        String path = requireNonNullElse(address.getPath(), "");
        String root = account.root().getPath();
        return Blobs.checked(path.startsWith(root) ? path.substring(root.length()) : path.replaceFirst("^/", ""));
    }
}
