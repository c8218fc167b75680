package io.millrace.eventhub.deployment.internal;

import static java.util.stream.Collectors.joining;

import io.millrace.functions.deployment.internal.FunctionBuildItem;
import io.millrace.functions.internal.AppSettings;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.spi.Binding;
import io.quarkus.deployment.IsLocalDevelopment;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.annotations.BuildSteps;
import io.quarkus.devui.spi.buildtime.BuildTimeActionBuildItem;
import io.quarkus.devui.spi.page.CardPageBuildItem;
import io.quarkus.devui.spi.page.Page;
import java.util.List;
import java.util.Map;

/** The Dev UI's card. It sends to the local hub only, so that a click can never reach a real one. */
@BuildSteps(onlyIf = IsLocalDevelopment.class)
class DevUiProcessor {
    @BuildStep
    CardPageBuildItem card(List<FunctionBuildItem> functions) {
        CardPageBuildItem card = new CardPageBuildItem();
        card.addBuildTimeData(
                "functions",
                functions.stream()
                        .map(FunctionBuildItem::description)
                        .map(DevUiProcessor::row)
                        .toList());
        card.addPage(Page.webComponentPageBuilder()
                .title("Functions")
                .icon("font-awesome-solid:water")
                .componentLink("qwc-millrace-functions.js")
                .staticLabel(Integer.toString(functions.size())));
        return card;
    }

    @BuildStep
    BuildTimeActionBuildItem sending() {
        BuildTimeActionBuildItem actions = new BuildTimeActionBuildItem();
        actions.actionBuilder()
                .methodName("send")
                .description("Sends a test event to the local hub")
                .function(request -> LocalHubProcessor.sendInDevMode(
                        request.getOrDefault("hub", ""),
                        request.getOrDefault("key", ""),
                        request.getOrDefault("body", "")))
                .build();
        return actions;
    }

    private static Map<String, String> row(FunctionDescription function) {
        return Map.of(
                "name", function.name(),
                "code", function.className().replaceFirst(".*\\.", "") + "." + function.methodName(),
                "hub", shown(function.trigger(), "value"),
                "group", shown(function.trigger(), "consumerGroup"),
                "outputs",
                        function.allOutputs()
                                .map(output -> output.kind() + " " + shown(output, "value"))
                                .collect(joining(", ")));
    }

    /** A setting that is missing is for the app's start to report. */
    private static String shown(Binding binding, String attribute) {
        return AppSettings.CURRENT.fill(binding.attribute(attribute).replaceAll("\\$\\{([^:}]+)}", "\\${$1:$1}"));
    }
}
