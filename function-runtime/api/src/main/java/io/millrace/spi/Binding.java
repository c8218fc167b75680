package io.millrace.spi;

import java.util.Map;
import java.util.TreeMap;

/**
 * One use of a binding's annotation.
 *
 * @param kind says which provider serves it
 * @param attributes as text. When a provider gets them, each {@code ${setting:default}} has been filled in
 */
public record Binding(String kind, Map<String, String> attributes) {
    /** Empty if there is no such attribute. */
    public String attribute(String name) {
        return attributes.getOrDefault(name, "");
    }

    public Binding with(String name, String value) {
        Map<String, String> more = new TreeMap<>(attributes);
        more.put(name, value);
        return new Binding(kind, more);
    }
}
