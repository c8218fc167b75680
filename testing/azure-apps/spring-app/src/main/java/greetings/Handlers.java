package greetings;

import com.microsoft.azure.functions.HttpRequestMessage;
import com.microsoft.azure.functions.annotation.AuthorizationLevel;
import com.microsoft.azure.functions.annotation.Cardinality;
import com.microsoft.azure.functions.annotation.EventHubOutput;
import com.microsoft.azure.functions.annotation.EventHubTrigger;
import com.microsoft.azure.functions.annotation.FunctionName;
import com.microsoft.azure.functions.annotation.HttpTrigger;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.cloud.function.context.FunctionCatalog;
import org.springframework.stereotype.Component;

@Component
public class Handlers {
    private final Function<String, String> greet;

    public Handlers(FunctionCatalog catalog) {
        this.greet = catalog.lookup("greet");
    }

    @FunctionName("Ask")
    public String ask(
            @HttpTrigger(name = "request", authLevel = AuthorizationLevel.ANONYMOUS)
                    HttpRequestMessage<Optional<String>> request) {
        return greet.apply(request.getQueryParameters().get("name"));
    }

    @FunctionName("Welcome")
    @EventHubOutput(name = "greeting", eventHubName = "greetings", connection = "Hub")
    public String welcome(
            @EventHubTrigger(name = "name", eventHubName = "names", connection = "Hub", cardinality = Cardinality.ONE)
                    String name) {
        return greet.apply(name);
    }
}
