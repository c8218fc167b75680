package io.millrace.store;

import java.util.Map;
import java.util.regex.Pattern;

/** Blob Storage's rules for metadata. Every store enforces them, so that what works on a laptop works in Azure. */
public final class Metadata {
    /** The most that a record's names and values may add up to. */
    public static final int MAX_BYTES = 8192;

    private static final Pattern NAME = Pattern.compile("[a-z_][a-z0-9_]*");

    private Metadata() {}

    /** Throws {@link IllegalArgumentException} unless names are lower-case identifiers, and values trimmed ASCII. */
    public static void check(Map<String, String> metadata) {
        int size = 0;
        for (var field : metadata.entrySet()) {
            String name = field.getKey();
            String value = field.getValue();
            if (!NAME.matcher(name).matches()) {
                throw new IllegalArgumentException("The metadata name '" + name + "' is not a lower-case identifier");
            }
            if (!isHeaderValue(value)) {
                throw new IllegalArgumentException(
                        "The metadata value of '" + name + "' is not trimmed, printable ASCII");
            }
            size += name.length() + value.length();
        }
        if (size > MAX_BYTES) {
            throw new IllegalArgumentException("Metadata of " + size + " bytes is over the limit of " + MAX_BYTES);
        }
    }

    private static boolean isHeaderValue(String value) {
        for (int i = 0; i < value.length(); i++) {
            if (value.charAt(i) < ' ' || value.charAt(i) > '~') {
                return false;
            }
        }
        return !value.startsWith(" ") && !value.endsWith(" ");
    }
}
