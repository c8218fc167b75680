package io.millrace.eventhub.deployment.internal;

import io.quarkus.deployment.IsLocalDevelopment;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.annotations.BuildSteps;
import io.quarkus.devui.spi.page.CardPageBuildItem;
import io.quarkus.devui.spi.page.Page;
import java.util.Optional;

/** The Dev UI's card, whose page is the console. */
@BuildSteps(onlyIf = IsLocalDevelopment.class)
class DevUiProcessor {
    @BuildStep
    CardPageBuildItem card(Optional<DevConsoleBuildItem> console) {
        CardPageBuildItem card = new CardPageBuildItem();
        console.ifPresent(found -> card.addPage(Page.externalPageBuilder("Console")
                .url(found.address, found.address)
                .isHtmlContent()
                .icon("font-awesome-solid:water")));
        return card;
    }
}
