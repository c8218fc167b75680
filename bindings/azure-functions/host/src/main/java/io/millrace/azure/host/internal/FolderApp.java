package io.millrace.azure.host.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.millrace.access.internal.Settings;
import io.millrace.appsettings.internal.AppFolder;
import io.millrace.appsettings.internal.FunctionApp;
import io.millrace.azure.internal.reader.AzureApp;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.functions.internal.FunctionsConfig;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.DotName;
import org.jboss.jandex.Index;
import org.jboss.jandex.Indexer;
import org.jspecify.annotations.Nullable;

/** An app as it is read from its folder. None of its code has run for that. */
record FolderApp(String name, String build, AppClassLoader loader, AzureApp azure) {
    private static final String EXCLUDE = "MILLRACE_AZURE_FUNCTIONS_EXCLUDE";
    private static final String MARK = AzureApp.FUNCTION_NAME.replace('.', '/');

    static FolderApp read(AppFolder folder, Settings settings) throws IOException {
        AppClassLoader loader = new AppClassLoader(folder.classPath());
        Indexer indexer = new Indexer();
        Set<String> named = folder.functionClasses();
        for (String type : named) {
            indexer.index(new ByteArrayInputStream(bytesOf(type, loader)
                    .orElseThrow(() -> new IllegalArgumentException(
                            "A function.json names " + type + ", which no jar has. Package the app again."))));
        }
        long build = 0;
        for (Path jar : folder.jars()) {
            build = 31 * build + scan(jar, named.isEmpty() ? indexer : null);
        }
        build = 31 * build
                + folder.classPath().stream()
                        .map(jar -> jar.getFileName().toString())
                        .toList()
                        .hashCode();
        AzureApp azure = AzureApp.read(
                indexer.complete().getAnnotations(AzureApp.FUNCTION_NAME),
                type -> classInfo(type, loader),
                folder.hostJson(),
                new AzureApp.Exclusion(
                        EXCLUDE,
                        settings.get(EXCLUDE)
                                .map(names -> List.of(Settings.unquoted(names).split(",")))
                                .orElse(List.of()),
                        new FunctionApp(settings)::isDisabled));
        if (azure.functions().isEmpty() && azure.leftOut().isEmpty()) {
            throw new IllegalArgumentException("The jars in " + folder.path()
                    + " have no method with @FunctionName. Name the app's target/azure-functions/APP.");
        }
        return new FolderApp(
                FunctionApp.name(settings).orElse(folder.name()),
                HexFormat.of().toHexDigits(Long.hashCode(build)),
                loader,
                azure);
    }

    List<FunctionDescription> functions() {
        return List.copyOf(azure.functions().values());
    }

    /** The app's defaults. Without a key for each function's name, Quarkus cannot tell a variable's hyphens from its dots. */
    Map<String, String> settings() {
        Map<String, String> settings = new TreeMap<>(azure.settings());
        functions()
                .forEach(function -> settings.put(
                        "millrace.functions." + function.name() + ".max-concurrency", FunctionsConfig.MAX_CONCURRENCY));
        return settings;
    }

    /** Gives a hash of a jar's content, and adds its classes with functions to the index, if there is one. */
    private static long scan(Path jar, @Nullable Indexer indexer) throws IOException {
        long hash = 0;
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                hash += entry.getCrc();
                if (indexer != null
                        && entry.getName().endsWith(".class")
                        && !entry.getName().startsWith("META-INF/")) {
                    byte[] bytes = zip.getInputStream(entry).readAllBytes();
                    if (new String(bytes, ISO_8859_1).contains(MARK)) {
                        indexer.index(new ByteArrayInputStream(bytes));
                    }
                }
            }
        } catch (ZipException broken) {
            throw new IllegalArgumentException(jar + " is no jar. Package the app again.", broken);
        }
        return hash;
    }

    private static @Nullable ClassInfo classInfo(DotName type, ClassLoader loader) {
        try {
            Optional<byte[]> bytes = bytesOf(type.toString(), loader);
            return bytes.isEmpty() ? null : Index.singleClass(bytes.get());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Optional<byte[]> bytesOf(String type, ClassLoader loader) throws IOException {
        try (InputStream in = loader.getResourceAsStream(AppClassLoader.file(type))) {
            return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
        }
    }
}
