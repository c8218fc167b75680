package io.millrace.testing.internal;

import java.util.Map;

/** What a Kafka client is told to reach the local hub. */
public final class KafkaLogin {
    private KafkaLogin() {}

    public static Map<String, String> settings(int port, String connectionString) {
        return Map.of(
                "bootstrap.servers",
                "localhost:" + port,
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"$ConnectionString\" password=\""
                        + connectionString + "\";");
    }
}
