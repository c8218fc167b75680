package io.millrace.it;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

/** Apache Kafka itself, in this process. */
final class KafkaBroker implements AutoCloseable {
    final String address = "127.0.0.1:" + Deployment.freePort();

    private final Properties settings = new Properties();
    private KafkaRaftServer server;

    KafkaBroker(Path folder) throws IOException {
        String controller = "127.0.0.1:" + Deployment.freePort();
        Path file = Files.writeString(
                folder.resolve("kafka.properties"), """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@%s
                listeners=PLAINTEXT://%s,CONTROLLER://%1$s
                controller.listener.names=CONTROLLER
                log.dirs=%s
                num.partitions=4
                offsets.topic.replication.factor=1
                """.formatted(controller, address, folder.resolve("kafka")));
        settings.load(new StringReader(Files.readString(file)));
        StorageTool.execute(
                new String[] {
                    "format", "-c", file.toString(), "-t", Uuid.randomUuid().toString()
                },
                System.out);
        start();
    }

    void start() {
        server = new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM);
        server.startup();
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}
