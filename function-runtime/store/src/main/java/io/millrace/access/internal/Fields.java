package io.millrace.access.internal;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The parts of a connection setting: perhaps an address, and then {@code key=value} pairs, all joined by semicolons. */
public final class Fields {
    private static final Pattern PAIR = Pattern.compile("\\s*([\\w ]+)=(.*)", Pattern.DOTALL);

    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private @Nullable String address;

    private Fields() {}

    /** Empty if a part after the first is no pair. */
    public static Optional<Fields> parse(String text) {
        Fields fields = new Fields();
        String[] parts = text.split(";", -1);
        for (int i = 0; i < parts.length; i++) {
            Matcher pair = PAIR.matcher(parts[i]);
            if (pair.matches()) {
                fields.values.put(pair.group(1).strip(), pair.group(2).strip());
            } else if (!parts[i].isBlank()) {
                if (i > 0) {
                    return Optional.empty();
                }
                fields.address = parts[i].strip();
            }
        }
        return Optional.of(fields);
    }

    public Optional<String> address() {
        return Optional.ofNullable(address);
    }

    /** Letter case makes no difference to a key. */
    public Optional<String> get(String key) {
        return Optional.ofNullable(values.get(key)).filter(value -> !value.isEmpty());
    }
}
