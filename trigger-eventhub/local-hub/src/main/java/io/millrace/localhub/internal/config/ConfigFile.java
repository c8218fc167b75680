package io.millrace.localhub.internal.config;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.amqp.internal.SharedKey;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.HubSettings;
import io.millrace.localhub.internal.Listeners;
import io.millrace.localhub.internal.auth.AccessRule;
import io.millrace.localhub.internal.auth.Gate;
import io.millrace.localhub.internal.auth.IpRule;
import io.millrace.localhub.internal.auth.Right;
import io.millrace.localhub.internal.capture.CaptureSettings;
import io.millrace.localhub.internal.model.Throughput;
import io.millrace.store.internal.Blobs;
import io.millrace.store.internal.StorageAccount;
import io.millrace.store.internal.Stores;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads our config file, or the Config.json of Microsoft's emulator. Paths in it start from its own folder. */
public final class ConfigFile {
    private static final int MAX_PORT = 0xFFFF;
    private static final int MAX_PARTITIONS = 1024;
    private static final int MAX_UNITS = 40;
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private final Path folder;
    private final Settings environment;

    private ConfigFile(Path folder, Settings environment) {
        this.folder = folder;
        this.environment = environment;
    }

    /** What the file leaves out is as in {@code defaults}. A mistake throws {@link IllegalArgumentException}. */
    public static HubOptions read(Path file, HubOptions defaults, Settings environment) throws IOException {
        try {
            Section root = new Section("", JSON.readTree(Files.readAllBytes(file)));
            return root.section("UserConfig")
                    .map(user -> ofTheEmulator(user, defaults))
                    .orElseGet(() -> new ConfigFile(file.toAbsolutePath().resolveSibling(""), environment)
                            .options(root, defaults));
        } catch (JsonProcessingException mayQuoteAKey) {
            JsonLocation at = requireNonNullElse(mayQuoteAKey.getLocation(), JsonLocation.NA);
            throw new IllegalArgumentException("%s is not JSON, or has a member twice: see line %d, column %d."
                    .formatted(file, at.getLineNr(), at.getColumnNr()));
        } catch (IllegalArgumentException mistake) {
            throw new IllegalArgumentException(file + ": " + mistake.getMessage(), mistake);
        }
    }

    private static HubOptions ofTheEmulator(Section user, HubOptions defaults) {
        List<Section> namespaces = user.list("NamespaceConfig");
        if (namespaces.size() != 1) {
            throw user.mistake("NamespaceConfig", "must have exactly one namespace");
        }
        Map<String, HubSettings> hubs = hubs(
                namespaces.getFirst().list("Entities"),
                entity -> new HubSettings(
                        entity.number("PartitionCount", 1, MAX_PARTITIONS)
                                .orElseThrow(() -> entity.mistake("PartitionCount", "is missing")),
                        Stream.concat(
                                        Stream.of("$Default"),
                                        entity.list("ConsumerGroups").stream().map(group -> group.required("Name")))
                                .toList(),
                        Optional.empty(),
                        Optional.empty()));
        // The emulator always serves Kafka there.
        Listeners listeners = defaults.listeners()
                .withPorts(defaults.listeners().port(), defaults.listeners().httpPort(), OptionalInt.of(9092));
        return new HubOptions(
                defaults.name(),
                listeners,
                defaults.gate(),
                defaults.units(),
                defaults.retention(),
                hubs,
                defaults.clock());
    }

    private HubOptions options(Section root, HubOptions defaults) {
        root.only(
                "name",
                "address",
                "host",
                "port",
                "httpPort",
                "kafkaPort",
                "tls",
                "retention",
                "throughput",
                "rules",
                "ipRules",
                "tokenKey",
                "hubs");
        Map<String, HubSettings> hubs = hubs(
                root.list("hubs"),
                hub -> new HubSettings(
                        hub.only("name", "partitions", "consumerGroups", "retention", "rules", "capture")
                                .number("partitions", 1, MAX_PARTITIONS)
                                .orElse(4),
                        hub.texts("consumerGroups"),
                        hub.duration("retention"),
                        hub.section("capture").map(this::capture)));
        hubs.forEach((name, hub) -> hub.capture()
                .map(CaptureSettings::notices)
                .filter(notices -> !notices.isEmpty())
                .ifPresent(notices -> {
                    if (!hubs.containsKey(notices) || notices.equalsIgnoreCase(name)) {
                        throw root.mistake(
                                "hubs", "must have another hub '" + notices + "', for the notices of " + name);
                    }
                }));
        return new HubOptions(
                root.text("name").orElse(defaults.name()),
                listeners(root, defaults.listeners()),
                gate(root, defaults.gate()),
                root.section("throughput").map(ConfigFile::units).orElse(defaults.units()),
                root.duration("retention").orElse(defaults.retention()),
                hubs,
                defaults.clock());
    }

    private static Map<String, HubSettings> hubs(List<Section> sections, Function<Section, HubSettings> read) {
        Map<String, HubSettings> hubs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Section hub : sections) {
            HubSettings settings = read.apply(hub);
            if (hubs.put(hub.required("name"), settings) != null) {
                throw hub.mistake("name", "is that of an earlier hub");
            }
        }
        return hubs;
    }

    private Listeners listeners(Section root, Listeners defaults) {
        return new Listeners(
                root.text("address").orElse(defaults.address()),
                root.text("host").orElse(defaults.host()),
                root.number("port", 0, MAX_PORT).orElse(defaults.port()),
                root.number("httpPort", 0, MAX_PORT).orElse(defaults.httpPort()),
                root.number("kafkaPort", 0, MAX_PORT).map(OptionalInt::of).orElse(defaults.kafkaPort()),
                root.section("tls")
                        .map(tls -> new PemKeyCertOptions()
                                .setCertPath(folder.resolve(
                                                tls.only("certificate", "key").required("certificate"))
                                        .toString())
                                .setKeyPath(folder.resolve(tls.required("key")).toString())));
    }

    private static Throughput.Units units(Section throughput) {
        int first = throughput
                .only("units", "maxUnits")
                .number("units", 1, MAX_UNITS)
                .orElse(1);
        return new Throughput.Units(
                first, throughput.number("maxUnits", first, MAX_UNITS).orElse(first));
    }

    private Gate gate(Section root, Gate defaults) {
        List<AccessRule> rules = new ArrayList<>();
        root.list("rules").forEach(rule -> rules.add(rule(rule, "")));
        root.list("hubs")
                .forEach(hub -> hub.list("rules").forEach(rule -> rules.add(rule(rule, hub.required("name")))));
        return new Gate(
                rules.isEmpty() ? defaults.rules() : rules,
                root.list("ipRules").stream().map(ConfigFile::ipRule).toList(),
                root.text("tokenKey").map(file -> issuer(root, folder.resolve(file))));
    }

    private AccessRule rule(Section rule, String hub) {
        List<String> rights = rule.only("name", "key", "rights").texts("rights");
        if (rights.isEmpty() || !rights.stream().allMatch(right -> right.matches("(?i)send|listen|manage"))) {
            throw rule.mistake("rights", "must list some of Send, Listen and Manage");
        }
        return new AccessRule(
                new SharedKey(rule.required("name"), secret(rule, "key")),
                hub,
                rights.stream()
                        .map(right -> Right.valueOf(right.toUpperCase(Locale.ROOT)))
                        .collect(Collectors.toSet()));
    }

    private static IpRule ipRule(Section rule) {
        if (rule.only("accept", "reject").json().size() != 1) {
            throw rule.mistake("", "must have either accept or reject");
        }
        boolean accepts = rule.text("accept").isPresent();
        String range = rule.required(accepts ? "accept" : "reject");
        return rule.checked(() -> IpRule.of(accepts, range));
    }

    private static PublicKey issuer(Section root, Path pem) {
        try {
            byte[] der = Base64.getMimeDecoder().decode(Files.readString(pem).replaceAll("-----.*-----", ""));
            return KeyFactory.getInstance("RSA").generatePublic(new X509EncodedKeySpec(der));
        } catch (IOException | GeneralSecurityException | IllegalArgumentException unreadable) {
            throw root.mistake("tokenKey", "must name a PEM file with an RSA public key");
        }
    }

    private CaptureSettings capture(Section capture) {
        capture.only("storage", "container", "nameFormat", "interval", "bytes", "skipEmpty", "notify");
        Access access = new Access(environment, Optional::empty);
        StorageAccount given = capture.text("storage").isPresent()
                ? new StorageAccount(capture.place() + ".storage", secret(capture, "storage"), access)
                : Stores.account(environment, access);
        StorageAccount account = given.folder()
                .filter(unused -> capture.text("storage").isPresent())
                .map(relative -> new StorageAccount(given.setting(), "file:" + folder.resolve(relative), access))
                .orElse(given);
        Blobs destination = account.blobs();
        String container = capture.text("container").orElse("capture");
        String nameFormat = capture.text("nameFormat").orElse(CaptureSettings.NAME_FORMAT);
        Duration interval = capture.duration("interval").orElse(Duration.ofMinutes(5));
        if (interval.toSeconds() < 1) {
            throw capture.mistake("interval", "must be at least 1s, since files are named by the second");
        }
        int bytes = capture.number("bytes", 1024, 500 << 20).orElse(300 << 20);
        boolean skipEmpty = capture.flag("skipEmpty");
        String notices = capture.text("notify").orElse("");
        return capture.checked(
                () -> new CaptureSettings(destination, container, nameFormat, interval, bytes, skipEmpty, notices));
    }

    /** {@code ${NAME}} keeps a secret out of the file. */
    private String secret(Section section, String name) {
        String text = section.required(name);
        return section.checked(() -> environment.fill(text));
    }
}
