package io.millrace.testing.internal;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A self-signed certificate in a PKCS #12 file, which serves as key store and as trust store. */
public record Certificate(Path file, String password) {
    public static Certificate forHost(String host, Path folder) {
        Certificate certificate = new Certificate(folder.resolve(UUID.randomUUID() + ".p12"), "for-tests");
        Child keytool = Child.start(
                Map.of(),
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=" + host,
                        "-ext",
                        "san=dns:" + host,
                        "-validity",
                        "2",
                        "-keystore",
                        certificate.file.toString(),
                        "-storepass",
                        certificate.password));
        if (keytool.awaitExit() != 0) {
            throw new IllegalStateException(keytool.output());
        }
        return certificate;
    }
}
