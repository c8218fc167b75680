package io.millrace.azure.deployment.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.azure.functions.HttpRequestMessage;
import com.microsoft.azure.functions.OutputBinding;
import com.microsoft.azure.functions.annotation.BindingName;
import com.microsoft.azure.functions.annotation.BlobOutput;
import com.microsoft.azure.functions.annotation.Cardinality;
import com.microsoft.azure.functions.annotation.EventHubTrigger;
import com.microsoft.azure.functions.annotation.FixedDelayRetry;
import com.microsoft.azure.functions.annotation.FunctionName;
import com.microsoft.azure.functions.annotation.HttpTrigger;
import com.microsoft.azure.functions.annotation.ServiceBusQueueTrigger;
import com.microsoft.azure.functions.annotation.TableOutput;
import com.microsoft.azure.functions.annotation.TimerTrigger;
import io.quarkus.test.QuarkusUnitTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MistakesTest {
    @RegisterExtension
    static final QuarkusUnitTest APP = Seen.app("", Wrong.class)
            .assertException(failure -> assertThat(failure)
                    .hasMessageContainingAll(
                            "9 mistakes",
                            "lacks bindings that these functions use: Bus (@ServiceBusQueueTrigger), Store (@TableOutput). To run the others, set millrace-azure-functions.exclude=Bus,Store",
                            "is the function Web, and has the route 'a/{id:number}', which has the unknown constraint 'number'",
                            "is the function Tick, and has the schedule '0 60 * * * *', which has '60' for its minute",
                            "@BindingName(\"SequenceNumber\"), which a batch does not have. Write \"SequenceNumberArray\"",
                            "@BindingName(\"EnqueuedTimeUTC\"), which an event does not have. Write \"EnqueuedTimeUtc\"",
                            "@BindingName(\"SequenceNumbr\"), which an event does not have. Write \"SequenceNumber\"",
                            "has {id}, which a batch does not have",
                            "takes a batch as one Integer",
                            "delayInterval is '10s', which is not of the form hh:mm:ss"));

    public static class Wrong {
        @FunctionName("Web")
        public void web(@HttpTrigger(name = "request", route = "a/{id:number}") HttpRequestMessage<String> request) {}

        @FunctionName("Bus")
        public void bus(@ServiceBusQueueTrigger(name = "in", queueName = "q", connection = "Bus") String text) {}

        @FunctionName("Tick")
        public void tick(@TimerTrigger(name = "timer", schedule = "0 60 * * * *") String timer) {}

        @FunctionName("Store")
        @TableOutput(name = "out", tableName = "t")
        public String store(@EventHubTrigger(name = "in", eventHubName = "a", connection = "Hub") String text) {
            return text;
        }

        @FunctionName("Many")
        @FixedDelayRetry(maxRetryCount = 1, delayInterval = "10s")
        public void many(
                @EventHubTrigger(name = "in", eventHubName = "b", connection = "Hub") Integer number,
                @BindingName("SequenceNumber") long first,
                @BlobOutput(name = "out", path = "box/{id}") OutputBinding<String> out) {}

        @FunctionName("One")
        public void one(
                @EventHubTrigger(name = "in", eventHubName = "c", connection = "Hub", cardinality = Cardinality.ONE)
                        String text,
                @BindingName("EnqueuedTimeUTC") String time,
                @BindingName("SequenceNumbr") long number) {}
    }

    @Test
    void whatWouldNotWorkFailsTheBuild() {
        throw new AssertionError("The build should have failed");
    }
}
