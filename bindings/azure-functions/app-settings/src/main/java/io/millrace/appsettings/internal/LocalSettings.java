package io.millrace.appsettings.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** The file in which a Functions app keeps its settings for runs on a developer's machine. */
public final class LocalSettings {
    public static final String FILE = "local.settings.json";

    private LocalSettings() {}

    /** The environment variables that a folder's file asks for; none if it has no such file. */
    public static Map<String, String> in(Path folder) throws IOException {
        Path file = folder.resolve(FILE);
        Map<String, String> variables = new LinkedHashMap<>();
        if (Files.exists(file)) {
            JsonFile.values(file).forEach((path, value) -> {
                String[] parts = path.split(":", 2);
                if (path.equalsIgnoreCase("IsEncrypted") && Boolean.parseBoolean(value)) {
                    throw new IllegalArgumentException(
                            file + " is encrypted. Decrypt it with 'func settings decrypt'.");
                }
                if (parts.length == 2 && parts[0].matches("(?i)Values|ConnectionStrings")) {
                    variables.put(
                            parts[0].equalsIgnoreCase("Values")
                                    ? parts[1]
                                    : "ConnectionStrings:" + parts[1].replaceFirst("(?i):ConnectionString$", ""),
                            value);
                }
            });
        }
        // To .NET the two separators are one.
        Map.copyOf(variables).forEach((name, value) -> variables.putIfAbsent(name.replace(":", "__"), value));
        return variables;
    }

    /** An environment with a folder's settings added. As with Azure's tools, a variable that is set already wins. */
    public static Map<String, String> addedTo(Map<String, String> environment, Path folder) throws IOException {
        Map<String, String> all = new HashMap<>(in(folder));
        all.putAll(environment);
        return all;
    }
}
