package io.millrace.azure.deployment.internal;

import com.microsoft.azure.functions.ExecutionContext;
import com.microsoft.azure.functions.OutputBinding;
import com.microsoft.azure.functions.annotation.Cardinality;
import com.microsoft.azure.functions.annotation.CustomBinding;
import com.microsoft.azure.functions.annotation.FunctionName;
import com.microsoft.azure.functions.annotation.StorageAccount;
import io.millrace.api.Ordering;
import io.millrace.appsettings.internal.FunctionApp;
import io.millrace.appsettings.internal.TimeSpans;
import io.millrace.azure.internal.AzureModel;
import io.millrace.azure.internal.Expressions;
import io.millrace.azure.internal.Targets;
import io.millrace.blob.internal.BlobBindings;
import io.millrace.blob.internal.Template;
import io.millrace.eventhub.internal.Connections;
import io.millrace.functions.deployment.internal.Mistakes;
import io.millrace.functions.deployment.internal.Names;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.spi.Binding;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.jandex.AnnotationInstance;
import org.jboss.jandex.AnnotationTarget;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.DotName;
import org.jboss.jandex.IndexView;
import org.jboss.jandex.MethodInfo;
import org.jboss.jandex.Type;

/** Reads one method's annotations. */
final class AzureFunction {
    private static final String AZURES = FunctionName.class.getPackageName();
    private static final Pattern APP_SETTING = Pattern.compile("%([^%]+)%");
    private static final Pattern TAKES_A_JSON_ARRAY = Pattern.compile(
            "java\\.lang\\.(Object|Iterable)|java\\.util\\.\\w*(List|Set|Collection|Queue|Deque)|com\\.google\\.gson\\.Json(Array|Element)");

    private final String name;
    private final MethodInfo method;
    private final IndexView index;
    private final Mistakes mistakes;
    private final List<AnnotationInstance> triggers = new ArrayList<>();
    private final Map<Integer, Binding> inputs = new TreeMap<>();
    private final Map<Integer, Binding> outputs = new TreeMap<>();
    private final Map<String, String> retry = new TreeMap<>(Map.of("max-attempts", "1"));
    private boolean supported = true;

    AzureFunction(String name, MethodInfo method, IndexView index, Mistakes mistakes) {
        this.name = name;
        this.method = method;
        this.index = index;
        this.mistakes = mistakes;
    }

    /** Adds the function's defaults to {@code settings}. The result means nothing if a mistake was added. */
    Optional<FunctionDescription> describe(Map<String, String> settings) {
        method.annotations().forEach(this::read);
        if (supported && triggers.size() != 1) {
            mistake("has " + triggers.size() + " triggers", "Give it exactly one @EventHubTrigger");
        }
        if (!supported || triggers.size() != 1) {
            return Optional.empty();
        }
        AnnotationInstance trigger = triggers.getFirst();
        boolean many = attribute(trigger, "cardinality").equals(Cardinality.MANY.name());
        Type body = withoutOptional(method.parameterType(position(trigger)));
        checkBody(body, many);
        checkNames(body, many);
        checkParameters(position(trigger));

        String ours = Names.kebabCase(name);
        if (!Names.isValid(ours)) {
            mistake(
                    "has a name that Azure would refuse too",
                    "Start it with a letter, and use letters, digits, '-' and '_'");
        }
        settings.put(FunctionApp.nameSetting(ours), name);
        retry.forEach((key, value) -> settings.put("millrace.functions." + ours + ".retry." + key, value));
        Map<String, String> attributes = new TreeMap<>(hub(trigger).attributes());
        attributes.putAll(Map.of(
                "consumerGroup",
                attribute(trigger, "consumerGroup"),
                "dataType",
                attribute(trigger, "dataType"),
                "functionName",
                name));
        if (Stream.of(inputs, outputs)
                .allMatch(bindings -> bindings.values().stream()
                        .anyMatch(binding -> binding.kind().equals(BlobBindings.KIND)))) {
            attributes.put(FunctionDescription.READS_ITS_OUTPUTS, "true");
        }
        return Optional.of(new FunctionDescription(
                ours,
                AzureModel.NAME,
                "",
                method.declaringClass().name().toString(),
                method.name(),
                method.parameterTypes().stream()
                        .map(type -> type.name().toString())
                        .toList(),
                new Binding(Connections.KIND, attributes),
                Ordering.PARTITION,
                "",
                new FunctionDescription.Input(position(trigger), many, false),
                inputs,
                outputs,
                Optional.empty(),
                List.of()));
    }

    private void read(AnnotationInstance annotation) {
        String kind = annotation.name().withoutPackagePrefix();
        if (!AZURES.equals(annotation.name().packagePrefix())) {
            ClassInfo type = annotation.runtimeVisible() ? index.getClassByName(annotation.name()) : null;
            if (type != null && type.hasDeclaredAnnotation(CustomBinding.class)) {
                lacks(kind);
            }
            return;
        }
        switch (kind) {
            case "FunctionName", "StorageAccount" -> {}
            case "EventHubTrigger" -> triggers.add(annotation);
            case "BindingName" ->
                inputs.put(
                        position(annotation),
                        new Binding(
                                AzureModel.METADATA,
                                Map.of("value", annotation.value().asString())));
            case "BlobInput" -> inputs.put(position(annotation), stored(BlobBindings.KIND, annotation, "path"));
            case "BlobOutput" -> output(annotation, stored(BlobBindings.KIND, annotation, "path"));
            case "QueueOutput" -> output(annotation, stored(Targets.QUEUE, annotation, "queueName"));
            case "EventHubOutput" -> output(annotation, hub(annotation));
            case "FixedDelayRetry" -> retry(annotation, "delayInterval", "delayInterval");
            case "ExponentialBackoffRetry" -> retry(annotation, "minimumInterval", "maximumInterval");
            default -> lacks(kind);
        }
    }

    private void lacks(String annotation) {
        supported = false;
        mistake("uses @" + annotation + ", which Millrace lacks", Unsupported.fix(annotation, name));
    }

    private void output(AnnotationInstance annotation, Binding binding) {
        if (outputs.put(position(annotation), binding) != null) {
            mistake("has two output annotations in one place", "Add an OutputBinding<T> parameter for the second");
        }
    }

    private void retry(AnnotationInstance annotation, String shortest, String longest) {
        int retries = annotation.value("maxRetryCount").asInt();
        if (retry.containsKey("delay") || retries < -1) {
            mistake("has two retry annotations, or a count below -1", "Keep one, with -1 for no limit");
        }
        try {
            retry.put(
                    "max-attempts",
                    retries == -1 || retries >= 999_999_999 ? "unlimited" : Integer.toString(retries + 1));
            retry.put("delay", TimeSpans.asSetting(shortest, attribute(annotation, shortest)));
            retry.put("max-delay", TimeSpans.asSetting(longest, attribute(annotation, longest)));
        } catch (IllegalArgumentException bad) {
            mistake("has a retry whose " + bad.getMessage(), "Write it as in 00:00:10");
        }
    }

    private Binding hub(AnnotationInstance annotation) {
        return new Binding(
                Connections.KIND,
                Map.of(
                        "value",
                        attribute(annotation, "eventHubName"),
                        "connection",
                        attribute(annotation, "connection"),
                        Connections.ENTITY_PATH_WINS,
                        "true"));
    }

    private Binding stored(String kind, AnnotationInstance annotation, String place) {
        String connection = Stream.of(
                        Optional.of(attribute(annotation, "connection")),
                        Optional.ofNullable(method.declaredAnnotation(StorageAccount.class))
                                .map(account -> attribute(account, "value")))
                .flatMap(Optional::stream)
                .filter(given -> !given.isEmpty())
                .findFirst()
                .orElse(FunctionApp.STORAGE);
        return new Binding(kind, Map.of("value", attribute(annotation, place), "connection", connection));
    }

    private void checkBody(Type body, boolean many) {
        boolean holdsMany =
                (body.kind() == Type.Kind.ARRAY && !body.name().toString().matches("\\[B|\\[Ljava.lang.Byte;"))
                        || TAKES_A_JSON_ARRAY.matcher(body.name().toString()).matches();
        if (many && !holdsMany && !body.name().equals(DotName.STRING_NAME)) {
            mistake(
                    "takes a batch as one " + body.name().withoutPackagePrefix(),
                    "Take an array or a List, or add cardinality = Cardinality.ONE");
        }
    }

    private void checkNames(Type body, boolean many) {
        MetadataNames names = new MetadataNames(many, body, index);
        Stream.concat(inputs.values().stream(), outputs.values().stream()).forEach(binding -> {
            String text = binding.attribute("value");
            if (binding.kind().equals(AzureModel.METADATA)) {
                names.check(text)
                        .ifPresent(fix -> mistake(
                                "has @BindingName(\"%s\"), which %s does not have"
                                        .formatted(text, many ? "a batch" : "an event"),
                                fix));
                return;
            }
            try {
                String checkable = Template.withoutSettings(text);
                (binding.kind().equals(BlobBindings.KIND) ? Template.ofPath(checkable) : Template.parse(checkable))
                        .expressions().stream()
                                .filter(expression -> many && !Expressions.holdsForABatch(expression))
                                .forEach(expression -> mistake(
                                        "has {" + expression + "}, which a batch does not have",
                                        "Add cardinality = Cardinality.ONE, or use {rand-guid} or {DateTime}"));
            } catch (IllegalArgumentException bad) {
                mistake(
                        "has '" + text + "', which " + bad.getMessage(),
                        "Write a blob's path as in \"archive/{rand-guid}.json\"");
            }
        });
    }

    private void checkParameters(int trigger) {
        for (int i = 0; i < method.parametersCount(); i++) {
            Class<?> needed = outputs.containsKey(i)
                    ? OutputBinding.class
                    : i == trigger || inputs.containsKey(i) ? null : ExecutionContext.class;
            if (needed != null && !method.parameterType(i).name().toString().equals(needed.getName())) {
                mistake(
                        "has a parameter " + (i + 1) + " that cannot be bound",
                        "Make it an " + needed.getSimpleName()
                                + (outputs.containsKey(i) ? "<T>" : ", or give it an annotation"));
            }
        }
        boolean returns = method.returnType().kind() != Type.Kind.VOID;
        if (!returns && outputs.containsKey(FunctionDescription.RESULT)) {
            mistake(
                    "has an output annotation but returns nothing",
                    "Return the output, or move the annotation to an OutputBinding<T> parameter");
        } else if (returns && !outputs.containsKey(FunctionDescription.RESULT)) {
            System.getLogger("io.millrace.function")
                    .log(
                            Level.WARNING,
                            "The result of " + name
                                    + " goes nowhere, as in Azure, since the method has no output annotation.");
        }
    }

    /** With each {@code %SETTING%} in our own form. */
    private String attribute(AnnotationInstance annotation, String attribute) {
        String text = annotation.valueWithDefault(index, attribute).asString();
        return APP_SETTING
                .matcher(text)
                .replaceAll(
                        found -> Matcher.quoteReplacement("${" + found.group(1).replace(":", "__") + "}"));
    }

    private static Type withoutOptional(Type type) {
        return type.kind() == Type.Kind.PARAMETERIZED_TYPE
                        && type.name().toString().equals(Optional.class.getName())
                ? type.asParameterizedType().arguments().getFirst()
                : type;
    }

    private static int position(AnnotationInstance annotation) {
        return annotation.target().kind() == AnnotationTarget.Kind.METHOD_PARAMETER
                ? annotation.target().asMethodParameter().position()
                : FunctionDescription.RESULT;
    }

    private void mistake(String problem, String fix) {
        mistakes.add(method, "is the function " + name + ", and " + problem, fix);
    }
}
