package io.millrace.azure.internal.reader;

import com.microsoft.azure.functions.ExecutionContext;
import com.microsoft.azure.functions.OutputBinding;
import io.millrace.access.internal.Settings;
import io.millrace.api.Ordering;
import io.millrace.appsettings.internal.FunctionApp;
import io.millrace.appsettings.internal.TimeSpans;
import io.millrace.azure.internal.AzureModel;
import io.millrace.azure.internal.Expressions;
import io.millrace.azure.internal.http.HttpFunctions;
import io.millrace.azure.internal.http.Route;
import io.millrace.blob.internal.BlobBindings;
import io.millrace.blob.internal.Template;
import io.millrace.eventhub.internal.Connections;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.functions.internal.Mistakes;
import io.millrace.functions.internal.Names;
import io.millrace.host.internal.records.TimerState;
import io.millrace.queue.internal.QueueSource;
import io.millrace.spi.Binding;
import io.millrace.timer.internal.TimerBindings;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.jandex.AnnotationInstance;
import org.jboss.jandex.AnnotationTarget;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.DotName;
import org.jboss.jandex.MethodInfo;
import org.jboss.jandex.Type;
import org.jspecify.annotations.Nullable;

/** Reads one method's annotations. */
final class AzureFunction {

    private static final Pattern TAKES_A_JSON_ARRAY = Pattern.compile(
            "java\\.lang\\.(Object|Iterable)|java\\.util\\.\\w*(List|Set|Collection|Queue|Deque)|com\\.google\\.gson\\.Json(Array|Element)");

    /** Its annotations that we have no binding for. */
    final Set<String> unsupported = new TreeSet<>();

    private final String name;
    private final MethodInfo method;
    private final Function<DotName, @Nullable ClassInfo> classes;
    private final AzureBindings bindings;
    private final Mistakes mistakes;
    private final Map<AnnotationInstance, Binding> triggers = new HashMap<>();
    private final Map<Integer, Binding> inputs = new TreeMap<>();
    private final Map<Integer, Binding> outputs = new TreeMap<>();
    private final Map<String, String> retry = new TreeMap<>(Map.of("max-attempts", "1"));

    AzureFunction(String name, MethodInfo method, Function<DotName, @Nullable ClassInfo> classes, Mistakes mistakes) {
        this.name = name;
        this.method = method;
        this.classes = classes;
        this.bindings = new AzureBindings(name, method);
        this.mistakes = mistakes;
    }

    /** Adds the function's defaults to {@code settings}. The result means nothing if a mistake was added. */
    Optional<FunctionDescription> describe(Map<String, String> settings) {
        method.annotations().forEach(this::read);
        if (unsupported.isEmpty() && triggers.size() != 1) {
            mistake("has " + triggers.size() + " triggers", "Give it exactly one");
        }
        if (!unsupported.isEmpty() || triggers.size() != 1) {
            return Optional.empty();
        }
        AnnotationInstance annotation = triggers.keySet().iterator().next();
        Binding trigger = triggers.values().iterator().next();
        boolean many = trigger.kind().equals(Connections.KIND)
                && !Attributes.raw(annotation, "cardinality").equals("ONE");
        Type body = withoutOptional(method.parameterType(position(annotation)));
        checkBody(body, many);
        checkNames(new MetadataNames(trigger.kind(), many, body, classes));
        prepareFor(trigger);
        checkParameters(position(annotation));

        String ours = Names.kebabCase(name);
        if (!Names.isValid(ours)) {
            mistake(
                    "has a name that Azure would refuse too",
                    "Start it with a letter, and use letters, digits, '-' and '_'");
        }
        settings.put(FunctionApp.nameSetting(ours), name);
        settings.put(FunctionApp.triggerSetting(ours), trigger.kind());
        retry.forEach((key, value) -> settings.put("millrace.functions." + ours + ".retry." + key, value));
        boolean inOrder =
                trigger.kind().equals(Connections.KIND) || trigger.kind().equals(TimerState.KIND);
        boolean readsItsOutputs = inputs.values().stream()
                .anyMatch(input -> outputs.values().stream()
                        .anyMatch(output -> output.kind().equals(input.kind())));
        return Optional.of(new FunctionDescription(
                ours,
                AzureModel.NAME,
                "",
                method.declaringClass().name().toString(),
                method.name(),
                method.parameterTypes().stream()
                        .map(type -> type.name().toString())
                        .toList(),
                readsItsOutputs ? trigger.with(FunctionDescription.READS_ITS_OUTPUTS, "true") : trigger,
                inOrder ? Ordering.PARTITION : Ordering.NONE,
                "",
                new FunctionDescription.Input(position(annotation), many, false),
                inputs,
                outputs,
                Optional.empty(),
                List.of()));
    }

    private void read(AnnotationInstance annotation) {
        String kind = annotation.name().withoutPackagePrefix();
        if (!AzureApp.ANNOTATIONS.equals(annotation.name().packagePrefix())) {
            ClassInfo type = annotation.runtimeVisible() ? classes.apply(annotation.name()) : null;
            if (type != null && type.hasDeclaredAnnotation(AzureApp.ANNOTATIONS + ".CustomBinding")) {
                unsupported.add("@" + kind);
            }
            return;
        }
        switch (kind) {
            case "FunctionName", "StorageAccount" -> {}
            case "FixedDelayRetry" -> retry(annotation, "delayInterval", "delayInterval");
            case "ExponentialBackoffRetry" -> retry(annotation, "minimumInterval", "maximumInterval");
            default -> {
                Optional<Binding> trigger = bindings.trigger(annotation);
                Optional<Binding> input = bindings.input(annotation);
                Optional<Binding> output = bindings.output(annotation);
                trigger.ifPresent(binding -> triggers.put(annotation, binding));
                input.ifPresent(binding -> inputs.put(position(annotation), binding));
                output.ifPresent(binding -> output(annotation, binding));
                if (trigger.or(() -> input).or(() -> output).isEmpty()) {
                    unsupported.add("@" + kind);
                }
            }
        }
    }

    /** Checks what only one kind of trigger has, and adds what Azure's host would. */
    private void prepareFor(Binding trigger) {
        String value = trigger.attribute("value");
        switch (trigger.kind()) {
            case TimerState.KIND ->
                TimerBindings.mistakeIn(value, "UTC")
                        .ifPresent(problem -> mistake(problem, "Write it as in \"0 */5 * * * *\", seconds first"));
            // As in Azure, a message is tried five times, and comes back at once.
            case QueueSource.KIND ->
                retry.putAll(
                        retry.containsKey("delay")
                                ? Map.of()
                                : Map.of("max-attempts", "5", "delay", "1ms", "max-delay", "1ms"));
            case HttpFunctions.KIND -> {
                if (method.returnType().kind() != Type.Kind.VOID && !outputs.containsValue(AzureBindings.reply())) {
                    outputs.putIfAbsent(FunctionDescription.RESULT, AzureBindings.reply());
                }
                try {
                    new Route(Settings.PLACEHOLDER.matcher(value).replaceAll("setting"));
                } catch (IllegalArgumentException bad) {
                    mistake(
                            "has the route '" + value + "', which " + bad.getMessage(),
                            "Write it as in \"orders/{id:int}\"");
                }
            }
            default -> {}
        }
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
            retry.put("delay", TimeSpans.asSetting(shortest, Attributes.raw(annotation, shortest)));
            retry.put("max-delay", TimeSpans.asSetting(longest, Attributes.raw(annotation, longest)));
        } catch (IllegalArgumentException bad) {
            mistake("has a retry whose " + bad.getMessage(), "Write it as in 00:00:10");
        }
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

    private void checkNames(MetadataNames names) {
        boolean many = names.many();
        Stream.concat(inputs.values().stream(), outputs.values().stream()).forEach(binding -> {
            String text = binding.attribute("value") + binding.attribute("id") + binding.attribute("partitionKey");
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
