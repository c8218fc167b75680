package io.millrace.amqp.internal;

import org.apache.qpid.proton.amqp.Symbol;

/** The names and numbers of the service's AMQP contract. */
public final class Wire {
    public static final int MAX_FRAME_SIZE = 65_536;
    public static final int BATCH_FORMAT = 0x80013700;
    public static final int MAX_KEY_LENGTH = 128;

    public static final String WEB_SOCKET_PATH = "/$servicebus/websocket";
    public static final String WEB_SOCKET_PROTOCOL = "AMQPWSB10";
    public static final String ENTRA_AUDIENCE = "https://eventhubs.azure.net";

    public static final String CBS = "$cbs";
    public static final String MANAGEMENT = "$management";
    public static final String HUB_TYPE = "com.microsoft:eventhub";
    public static final String PARTITION_TYPE = "com.microsoft:partition";

    public static final String SEQUENCE_NUMBER = "x-opt-sequence-number";
    public static final String OFFSET = "x-opt-offset";
    public static final String ENQUEUED_TIME = "x-opt-enqueued-time";
    public static final String PARTITION_KEY = "x-opt-partition-key";
    public static final String KAFKA_KEY = "x-opt-kafka-key";
    public static final String LAST_SEQUENCE_NUMBER = "last_enqueued_sequence_number";
    public static final String LAST_OFFSET = "last_enqueued_offset";
    public static final String LAST_ENQUEUED_TIME = "last_enqueued_time_utc";

    public static final Symbol SELECTOR = Symbol.valueOf("apache.org:selector-filter:string");
    public static final Symbol EPOCH = Symbol.valueOf("com.microsoft:epoch");
    public static final Symbol RECEIVER_NAME = Symbol.valueOf("com.microsoft:receiver-name");
    public static final Symbol RUNTIME_METRICS = Symbol.valueOf("com.microsoft:enable-receiver-runtime-metric");
    public static final Symbol GEO_REPLICATION = Symbol.valueOf("com.microsoft:georeplication");

    private Wire() {}
}
