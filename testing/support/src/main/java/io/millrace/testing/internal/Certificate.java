package io.millrace.testing.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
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
                        "san=dns:" + host + (host.equals("localhost") ? ",ip:127.0.0.1" : ""),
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

    /** The settings by which an app or the command line trusts it. */
    public Map<String, String> asTrustSettings() {
        return Map.of("MILLRACE_TRUST_STORE", file.toString(), "MILLRACE_TRUST_STORE_PASSWORD", password);
    }

    public KeyStore keyStore() throws IOException, GeneralSecurityException {
        return KeyStore.getInstance(file.toFile(), password.toCharArray());
    }

    /** Writes it as a PEM file, and returns that. */
    public Path certificatePem() throws IOException, GeneralSecurityException {
        return pem(
                Path.of(file + ".crt"),
                "CERTIFICATE",
                keyStore().getCertificate("mykey").getEncoded());
    }

    public Path keyPem() throws IOException, GeneralSecurityException {
        return pem(
                Path.of(file + ".key"),
                "PRIVATE KEY",
                keyStore().getKey("mykey", password.toCharArray()).getEncoded());
    }

    public static Path pem(Path file, String label, byte[] der) throws IOException {
        String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return Files.writeString(file, "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n");
    }
}
