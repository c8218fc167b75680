package io.millrace.access.internal;

import com.azure.core.credential.TokenCredential;
import com.azure.identity.AadCredentialBuilderBase;
import com.azure.identity.ClientCertificateCredentialBuilder;
import com.azure.identity.ClientSecretCredentialBuilder;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.azure.identity.ManagedIdentityCredentialBuilder;
import com.azure.identity.WorkloadIdentityCredentialBuilder;
import java.time.Duration;
import java.util.Optional;

/** Chooses among azure-identity's credentials. It is a class apart so that a program with keys never loads that library. */
final class Identities {
    private Identities() {}

    static TokenCredential credential(Identity identity, Settings settings, Network network) {
        // The variables' secret is for the client that they name, or for any if they name none.
        boolean isTheirs = !identity.managed()
                && identity.resourceId().isEmpty()
                && (identity.clientId().isEmpty()
                        || settings.get("AZURE_CLIENT_ID")
                                .or(identity::clientId)
                                .equals(identity.clientId()));
        Optional<String> secret = identity.clientSecret()
                .or(() -> settings.get("AZURE_CLIENT_SECRET").filter(unused -> isTheirs));
        if (secret.isPresent()) {
            return atEntra(new ClientSecretCredentialBuilder(), identity, settings, network)
                    .clientSecret(secret.get())
                    .build();
        }
        Optional<String> certificate =
                settings.get("AZURE_CLIENT_CERTIFICATE_PATH").filter(unused -> isTheirs);
        if (certificate.isPresent()) {
            var builder = atEntra(new ClientCertificateCredentialBuilder(), identity, settings, network);
            settings.get("AZURE_CLIENT_CERTIFICATE_PASSWORD").ifPresent(builder::clientCertificatePassword);
            return (certificate.get().matches("(?i).*\\.(pfx|p12)")
                            ? builder.pfxCertificate(certificate.get())
                            : builder.pemCertificate(certificate.get()))
                    .build();
        }
        Optional<String> tokenFile = settings.get("AZURE_FEDERATED_TOKEN_FILE");
        if (tokenFile.isPresent() && identity.resourceId().isEmpty()) {
            return atEntra(new WorkloadIdentityCredentialBuilder(), identity, settings, network)
                    .tokenFilePath(tokenFile.get())
                    .build();
        }
        // These two ask an endpoint on the machine itself, which no proxy can reach.
        if (identity.isNamed() || settings.get("IDENTITY_ENDPOINT").isPresent()) {
            ManagedIdentityCredentialBuilder managed = new ManagedIdentityCredentialBuilder();
            identity.resourceId()
                    .ifPresentOrElse(
                            managed::resourceId,
                            () -> identity.clientId()
                                    .or(() -> settings.get("AZURE_CLIENT_ID"))
                                    .ifPresent(managed::clientId));
            return managed.build();
        }
        return new DefaultAzureCredentialBuilder().build();
    }

    private static <B extends AadCredentialBuilderBase<B>> B atEntra(
            B builder, Identity identity, Settings settings, Network network) {
        // Discovery would ask the public cloud about an authority that the operator has vouched for.
        settings.get("AZURE_AUTHORITY_HOST")
                .ifPresent(host -> builder.authorityHost(host).disableInstanceDiscovery());
        return builder.clientId(required(identity.clientId(), "ClientId", "AZURE_CLIENT_ID", settings))
                .tenantId(required(identity.tenantId(), "TenantId", "AZURE_TENANT_ID", settings))
                .httpClient(network.httpClient(Duration.ofSeconds(20)));
    }

    private static String required(Optional<String> given, String key, String variable, Settings settings) {
        return given.or(() -> settings.get(variable))
                .orElseThrow(() -> new IllegalArgumentException(
                        "Set %s, or add ';%s=...' to the connection.".formatted(variable, key)));
    }
}
