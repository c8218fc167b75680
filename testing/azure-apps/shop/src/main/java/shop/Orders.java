package shop;

import com.azure.core.util.CoreUtils;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.microsoft.azure.functions.ExecutionContext;
import com.microsoft.azure.functions.HttpMethod;
import com.microsoft.azure.functions.HttpRequestMessage;
import com.microsoft.azure.functions.HttpResponseMessage;
import com.microsoft.azure.functions.HttpStatus;
import com.microsoft.azure.functions.OutputBinding;
import com.microsoft.azure.functions.annotation.AuthorizationLevel;
import com.microsoft.azure.functions.annotation.BindingName;
import com.microsoft.azure.functions.annotation.CosmosDBInput;
import com.microsoft.azure.functions.annotation.CosmosDBOutput;
import com.microsoft.azure.functions.annotation.EventHubOutput;
import com.microsoft.azure.functions.annotation.EventHubTrigger;
import com.microsoft.azure.functions.annotation.FunctionName;
import com.microsoft.azure.functions.annotation.HttpTrigger;
import com.microsoft.azure.functions.annotation.QueueOutput;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** An order comes over HTTP, passes through a hub, and goes to Cosmos DB and to a queue. */
public class Orders {
    @FunctionName("Place")
    public HttpResponseMessage place(
            @HttpTrigger(name = "request", methods = HttpMethod.POST, route = "orders")
                    HttpRequestMessage<Order> request,
            @EventHubOutput(name = "placed", eventHubName = "orders", connection = "OrdersHub")
                    OutputBinding<Order> placed) {
        Order order = request.getBody();
        placed.setValue(order);
        return request.createResponseBuilder(HttpStatus.ACCEPTED)
                .header("Location", "/api/orders/" + order.getCustomer() + "/" + order.getId())
                .body(order)
                .build();
    }

    @FunctionName("Accept")
    @CosmosDBOutput(
            name = "stored",
            databaseName = "shop",
            collectionName = "orders",
            createIfNotExists = true,
            partitionKey = "/customer",
            connectionStringSetting = "ShopCosmos")
    public List<Order> accept(
            @EventHubTrigger(name = "orders", eventHubName = "orders", connection = "OrdersHub") List<Order> orders,
            @QueueOutput(name = "parcels", queueName = "parcels", connection = "AzureWebJobsStorage")
                    OutputBinding<List<String>> parcels,
            ExecutionContext context) {
        context.getLogger().fine("Accepting at the level FINE");
        parcels.setValue(orders.stream().map(Order::getId).collect(Collectors.toList()));
        return orders;
    }

    @FunctionName("Find")
    public HttpResponseMessage find(
            @HttpTrigger(
                            name = "request",
                            methods = HttpMethod.GET,
                            route = "orders/{customer}/{id:int}",
                            authLevel = AuthorizationLevel.ANONYMOUS)
                    HttpRequestMessage<Optional<String>> request,
            @BindingName("id") int id,
            @CosmosDBInput(
                            name = "order",
                            databaseName = "shop",
                            collectionName = "orders",
                            id = "{id}",
                            partitionKey = "{customer}",
                            connectionStringSetting = "ShopCosmos")
                    Optional<JsonObject> order) {
        return request.createResponseBuilder(order.isPresent() ? HttpStatus.OK : HttpStatus.NOT_FOUND)
                .body(order.map(found -> id + " costs " + found.get("total_cents"))
                        .orElse("No order " + id))
                .build();
    }

    @FunctionName("Libraries")
    public String libraries(
            @HttpTrigger(name = "request", authLevel = AuthorizationLevel.ADMIN)
                    HttpRequestMessage<Optional<String>> request) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        return String.join(
                " ",
                Gson.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .getPath()
                        .replaceFirst(".*/", ""),
                "jackson-" + new ObjectMapper().version(),
                "azure-core-" + CoreUtils.getProperties("azure-core.properties").get("version"),
                "quarkus-" + (loader.getResource("io/quarkus/runtime/Quarkus.class") == null ? "unseen" : "seen"));
    }
}
