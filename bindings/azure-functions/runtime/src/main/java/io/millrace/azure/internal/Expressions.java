package io.millrace.azure.internal;

import static java.util.Objects.requireNonNullElse;

import io.millrace.azure.internal.http.BadRequest;
import io.millrace.azure.internal.http.HttpEvent;
import io.millrace.blob.internal.Template;
import io.millrace.engine.internal.call.Incoming;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in the {@code {expressions}} of an input or output for one call. */
public record Expressions(String function, TriggerMetadata metadata) {
    private static final Pattern TIME = Pattern.compile("(?i)(?:DateTime|sys\\.utcnow)(?::(.+))?");
    private static final Pattern TIME_FIELD = Pattern.compile("y+|M+|d+|H+|h+|m+|s+|f+|tt|\\\\.|.");

    /** Whether an expression needs no one event, so that a batch has it too. */
    public static boolean holdsForABatch(String expression) {
        return TIME.matcher(expression).matches()
                || expression.matches(
                        "(?i)rand-guid(:[dn])?|sys\\.(randguid|methodname)|(Trigger)?PartitionContext\\.\\w+");
    }

    /** As in Azure, a value from an event may name a folder below the path's. One that could lead elsewhere is escaped. */
    String expand(Template template, Incoming event) {
        return template.expand(expression ->
                builtIn(expression).orElseGet(() -> Template.escapeUnlessPlain(value(expression, event))));
    }

    /** For a text that is no path, such as a document's id. */
    String fill(Template template, Incoming event) {
        return template.expand(expression -> value(expression, event));
    }

    String value(String expression, Incoming event) {
        return builtIn(expression).or(() -> metadata.lookUp(expression, event)).orElseThrow(() -> {
            String message = "{" + expression + "} has no value in this "
                    + (event instanceof HttpEvent ? "request." : "event's metadata or body.");
            return event instanceof HttpEvent ? new BadRequest(message, null) : new IllegalArgumentException(message);
        });
    }

    private Optional<String> builtIn(String expression) {
        Matcher time = TIME.matcher(expression);
        if (time.matches()) {
            return Optional.of(format(
                    requireNonNullElse(time.group(1), "yyyy-MM-ddTHH-mm-ssZ"), ZonedDateTime.now(ZoneOffset.UTC)));
        }
        return switch (expression.toLowerCase(Locale.ROOT)) {
            case "rand-guid", "rand-guid:d", "sys.randguid" ->
                Optional.of(UUID.randomUUID().toString());
            case "rand-guid:n" -> Optional.of(UUID.randomUUID().toString().replace("-", ""));
            case "sys.methodname" -> Optional.of(function);
            default -> Optional.empty();
        };
    }

    /** By .NET's custom patterns, in which any other letter stands for itself. */
    static String format(String pattern, ZonedDateTime time) {
        return TIME_FIELD.matcher(pattern).replaceAll(found -> {
            String field = found.group();
            String java = switch (field.charAt(0)) {
                case 'y', 'M', 'H', 'h', 'm', 's' -> field;
                case 'd' -> field.length() > 2 ? "E".repeat(field.length()) : field;
                case 'f' -> "S".repeat(field.length());
                default -> field.equals("tt") ? "a" : "";
            };
            return Matcher.quoteReplacement(
                    java.isEmpty()
                            ? field.substring(field.length() - 1)
                            : DateTimeFormatter.ofPattern(java, Locale.US).format(time));
        });
    }
}
