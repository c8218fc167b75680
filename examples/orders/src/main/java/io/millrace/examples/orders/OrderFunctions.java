package io.millrace.examples.orders;

import com.microsoft.azure.functions.ExecutionContext;
import com.microsoft.azure.functions.OutputBinding;
import com.microsoft.azure.functions.annotation.BindingName;
import com.microsoft.azure.functions.annotation.BlobOutput;
import com.microsoft.azure.functions.annotation.Cardinality;
import com.microsoft.azure.functions.annotation.EventHubOutput;
import com.microsoft.azure.functions.annotation.EventHubTrigger;
import com.microsoft.azure.functions.annotation.FixedDelayRetry;
import com.microsoft.azure.functions.annotation.FunctionName;
import com.microsoft.azure.functions.annotation.QueueOutput;

/** Written for Azure Functions, and not changed since. */
public class OrderFunctions {
    private static final double NEEDS_REVIEW_ABOVE = 1000;

    @FunctionName("AcceptOrder")
    @FixedDelayRetry(maxRetryCount = 3, delayInterval = "00:00:02")
    public void accept(
            @EventHubTrigger(name = "order", eventHubName = "orders", connection = "EventHubConnection", cardinality = Cardinality.ONE) Order order,
            @BindingName("SequenceNumber") long sequenceNumber,
            @EventHubOutput(name = "accepted", eventHubName = "%ACCEPTED_HUB%", connection = "EventHubConnection") OutputBinding<Order> accepted,
            @BlobOutput(name = "receipt", path = "receipts/{customer}/{id}.txt") OutputBinding<String> receipt,
            @QueueOutput(name = "review", queueName = "reviews") OutputBinding<String> review,
            ExecutionContext context) {
        accepted.setValue(order);
        receipt.setValue(System.getenv("SHOP_NAME") + " received " + order.total + " from " + order.customer);
        if (order.total > NEEDS_REVIEW_ABOVE) {
            context.getLogger().info("Event " + sequenceNumber + " needs a review.");
            review.setValue(order.id);
        }
    }
}
