package io.millrace.benchmarks.azure;

import com.microsoft.azure.functions.annotation.BindingName;
import com.microsoft.azure.functions.annotation.EventHubTrigger;
import com.microsoft.azure.functions.annotation.FunctionName;
import io.millrace.testing.internal.Meter;
import java.util.List;
import java.util.Map;

/** Takes its bodies as text, as most such functions do, and checks that none is missing. */
public class AzureReceive {
    private static final Meter METER = new Meter();

    @FunctionName("Receive")
    public void receive(
            @EventHubTrigger(name = "bodies", eventHubName = "events", connection = "Hub", dataType = "string")
                    List<String> bodies,
            @BindingName("SequenceNumberArray") List<Long> numbers,
            @BindingName("PartitionContext") Map<String, Object> partition) {
        METER.batch(String.valueOf(partition.get("PartitionId")), numbers.getFirst(), numbers.getLast(), bodies.size());
    }
}
