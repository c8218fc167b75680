package io.millrace.api;

/**
 * Reads bodies that are not JSON, such as Avro or Protobuf. A bean of this type serves every function that takes a
 * {@code T}, and is called from many threads.
 */
public interface Decoder<T> {
    /**
     * Decodes an event's body, which has been unpacked if it was gzip.
     *
     * @throws Exception to make the event a dead letter, unless the cause is listed in {@code retry.wait-on}
     */
    T decode(Event<byte[]> event) throws Exception;
}
