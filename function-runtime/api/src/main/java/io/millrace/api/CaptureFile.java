package io.millrace.api;

import java.util.stream.Stream;

/** A file of Event Hubs Capture. A function takes it as the body of a hub to which Event Grid sends Capture's notices. */
@ProvidedBy("millrace-blob")
public interface CaptureFile {
    /** {@code container/name} in the configured storage account. */
    String path();

    /** The partition of the captured hub. */
    String partition();

    /** Reads the file's events in order, holding few at a time. The stream is closed when the call ends. */
    Stream<Event<byte[]>> events();
}
