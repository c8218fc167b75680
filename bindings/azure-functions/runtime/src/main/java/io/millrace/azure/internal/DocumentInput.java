package io.millrace.azure.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.millrace.blob.internal.Template;
import io.millrace.cosmos.internal.Container;
import io.millrace.cosmos.internal.CosmosSink;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.spi.Binding;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a {@code @CosmosDBInput} reads: one document by its id, or else an array of those that its query finds. */
final class DocumentInput implements Targets.Origin {
    /** A query may also hold braces of its own, as in {@code SELECT {"a": c.a}}. */
    private static final Pattern IN_A_QUERY = Pattern.compile("\\{([\\w.-]+)}");

    private final Container container;
    private final Expressions expressions;
    private final Template id;
    private final Template partitionKey;
    private final List<String> parameters = new ArrayList<>();
    private final String query;

    DocumentInput(Container container, Binding binding, Expressions expressions) {
        this.container = container;
        this.expressions = expressions;
        this.id = Template.parse(binding.attribute("id"));
        this.partitionKey = Template.parse(binding.attribute("partitionKey"));
        // Each value goes as a parameter, so that it stays a value.
        this.query = IN_A_QUERY.matcher(binding.attribute("sqlQuery")).replaceAll(found -> {
            parameters.add(found.group(1));
            return "@p" + (parameters.size() - 1);
        });
    }

    @Override
    public byte @Nullable [] read(Incoming event) throws IOException {
        String key = expressions.fill(partitionKey, event);
        if (id.parts().isEmpty()) {
            Map<String, String> values = new TreeMap<>();
            IntStream.range(0, parameters.size())
                    .forEach(i -> values.put("@p" + i, expressions.value(parameters.get(i), event)));
            return container.query(query, values, key).stream()
                    .map(String::valueOf)
                    .collect(joining(",", "[", "]"))
                    .getBytes(UTF_8);
        }
        String wanted = expressions.fill(id, event);
        return CosmosSink.isAnId(wanted)
                ? container
                        .read(wanted, key)
                        .map(found -> found.toString().getBytes(UTF_8))
                        .orElse(null)
                : null;
    }
}
