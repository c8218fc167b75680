package io.millrace.amqp.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionStringTest {
    private static final String KEY = ";SharedAccessKeyName=rule;SharedAccessKey=s3cret==";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Endpoint=sb://Contoso.servicebus.windows.net/             | contoso.servicebus.windows.net | 5671 | false
            endpoint=contoso.servicebus.windows.net;Unknown=1;        | contoso.servicebus.windows.net | 5671 | false
            Endpoint=sb://localhost;UseDevelopmentEmulator=TRUE       | localhost                      | 5672 | true
            Endpoint = sb://localhost:99 ;UseDevelopmentEmulator=true | localhost                      | 99   | true
            """)
    void theFormsThatMicrosoftsClientsTakeAreTaken(String text, String host, int port, boolean emulator) {
        assertThat(ConnectionString.parse("setting", text + KEY + "\r\n"))
                .isEqualTo(new ConnectionString(
                        host,
                        port,
                        emulator,
                        false,
                        new Authentication.Sas(new SharedKey("rule", "s3cret==")),
                        Optional.empty()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s3cret                                                             | not a list of key=value pairs
            SharedAccessKeyName=rule;SharedAccessKey=s3cret                    | has no Endpoint
            AccountName=store;AccountKey=s3cret                                | for a storage account
            Endpoint=sb://a b,SharedAccessKey=s3cret                           | not sb://HOST
            Endpoint=sb://host;SharedAccessKey=s3cret                          | has no SharedAccessKeyName
            Endpoint=sb://host;SharedAccessKeyName=s3cret                      | has no SharedAccessKey.
            Endpoint=sb://host;SharedAccessSignature=s3cret                    | lacks sr
            Endpoint=sb://host;SharedAccessSignature=x;SharedAccessKey=s3cret  | has both
            """)
    void aMistakeIsNamedWithItsFixAndNoSecret(String text, String cause) {
        assertThatThrownBy(() -> ConnectionString.parse("millrace.connection", text))
                .hasMessageContainingAll("millrace.connection", cause, "Copy a connection string")
                .hasMessageNotContaining("s3cret")
                .hasNoCause();
    }

    @Test
    void anEntityPathSuppliesTheHubAndMustNotContradictIt() {
        ConnectionString connection = ConnectionString.parse("setting", "Endpoint=sb://host;EntityPath=orders" + KEY);

        assertThat(connection.hub("")).isEqualTo("orders");
        assertThat(connection.hub("Orders")).isEqualTo("Orders");
        assertThatThrownBy(() -> connection.hub("alerts")).hasMessageContainingAll("'orders'", "'alerts'");
    }

    @Test
    void aTokenIsSignedAsTheServiceExpects() {
        SharedKey key = new SharedKey("rule", "SAS_KEY_VALUE");

        SasToken token = key.token("sb://localhost/orders", Instant.ofEpochSecond(1_900_000_000));

        assertThat(token.text())
                .isEqualTo(
                        "SharedAccessSignature sr=sb%3A%2F%2Flocalhost%2Forders&sig=0wfUzNKMIgNwcGA8%2FuuZcg34aAxbW6w9HO2hCp1i594%3D&se=1900000000&skn=rule");
        assertThat(key.signed(SasToken.parse(token.text()).orElseThrow())).isTrue();
        assertThat(new SharedKey("rule", "other").signed(token)).isFalse();
        assertThat(key + " " + token).doesNotContain("SAS_KEY_VALUE", "0wfUz");
    }

    @Test
    void aFinishedSignatureIsUsedAsItIs() {
        String token = new SharedKey("rule", "key")
                .token("sb://host/orders", Instant.ofEpochSecond(7))
                .text();

        ConnectionString connection =
                ConnectionString.parse("setting", "Endpoint=sb://host;SharedAccessSignature=" + token);

        assertThat(((Authentication.Sas) connection.authentication())
                        .credential()
                        .token("sb://host/other", Instant.MAX)
                        .text())
                .isEqualTo(token);
    }

    @Test
    void aHostAloneMeansEntraIdButAStringCutAtItsFirstSemicolonDoesNot() {
        ConnectionString host = ConnectionString.parse("setting", "Contoso.servicebus.windows.net;ClientId=app", true);

        assertThat(host).hasToString("contoso.servicebus.windows.net:443");
        assertThat(((Authentication.Entra) host.authentication()).identity().clientId())
                .contains("app");
        assertThatThrownBy(() -> ConnectionString.parse("setting", "Endpoint=sb://contoso.servicebus.windows.net/"))
                .hasMessageContaining("has no SharedAccessKeyName");
        assertThatThrownBy(() -> ConnectionString.parse("setting", "hub.invalid;UseDevelopmentEmulator=true"))
                .hasMessageContaining("without TLS");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"%s\"", "'%s'", " '%s'\r\n"})
    void quotesThatAnEnvFileLeftAroundItMakeNoDifference(String quoted) {
        String text = "Endpoint=sb://ns.servicebus.windows.net/;SharedAccessKeyName=a;SharedAccessKey=b=";
        assertThat(ConnectionString.parse("test", quoted.formatted(text)))
                .isEqualTo(ConnectionString.parse("test", text));
    }
}
