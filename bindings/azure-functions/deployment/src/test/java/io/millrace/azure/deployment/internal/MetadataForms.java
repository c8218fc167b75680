package io.millrace.azure.deployment.internal;

import com.microsoft.azure.functions.ExecutionContext;
import com.microsoft.azure.functions.annotation.BindingName;
import com.microsoft.azure.functions.annotation.Cardinality;
import com.microsoft.azure.functions.annotation.EventHubTrigger;
import com.microsoft.azure.functions.annotation.FunctionName;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;

/** Functions that bind each piece of metadata, in each type that real apps use. */
public class MetadataForms {

    public static class Stamps {
        String SequenceNumber;
        String Offset;
        String PartitionKey;
        String EnqueuedTimeUtc;
    }

    @FunctionName("one")
    public void one(
            @EventHubTrigger(name = "in", eventHubName = "one", connection = "Hub", cardinality = Cardinality.ONE)
                    String body,
            @BindingName("SequenceNumber") Object number,
            @BindingName("SequenceNumber") long plainNumber,
            @BindingName("Offset") Object offset,
            @BindingName("OffsetString") String offsetText,
            @BindingName("EnqueuedTimeUtc") Object time,
            @BindingName("EnqueuedTimeUtc") String timeJson,
            @BindingName("EnqueuedTimeUtc") Instant instant,
            @BindingName("PartitionKey") Object key,
            @BindingName("Properties") Map<String, Object> properties,
            @BindingName("SystemProperties") Map<String, Object> system,
            @BindingName("PartitionContext") Map<String, Object> partition,
            @BindingName("TriggerPartitionContext") Map<String, Object> samePartition,
            ExecutionContext context) {
        Seen.add(
                context,
                number,
                plainNumber,
                offset,
                offsetText,
                time,
                timeJson,
                instant,
                key,
                properties,
                system,
                partition,
                samePartition);
    }

    @FunctionName("many")
    public void many(
            @EventHubTrigger(name = "in", eventHubName = "many", connection = "Hub") List<BodyForms.Pojo> body,
            @BindingName("SequenceNumberArray") List<Long> numbers,
            @BindingName("SequenceNumberArray") long[] plainNumbers,
            @BindingName("OffsetArray") List<String> offsets,
            @BindingName("EnqueuedTimeUtcArray") List<Object> times,
            @BindingName("PartitionKeyArray") List<String> keys,
            @BindingName("PropertiesArray") Map<String, Object>[] properties,
            @BindingName("SystemPropertiesArray") Map<String, Object>[] system,
            @BindingName("SystemPropertiesArray") Stamps[] stamps,
            @BindingName("SystemPropertiesArray") List<Stamps> stampList,
            @BindingName("PartitionContext") Map<String, Object> partition,
            ExecutionContext context) {
        Seen.add(
                context, numbers, plainNumbers, offsets, times, keys, properties, system, stamps, stampList, partition);
    }

    @FunctionName("member")
    public void member(
            @EventHubTrigger(name = "in", eventHubName = "member", connection = "Hub", cardinality = Cardinality.ONE)
                    BodyForms.Pojo body,
            @BindingName("id") int id,
            @BindingName("user_name") String name,
            ExecutionContext context) {
        Seen.add(context, id, name);
    }

    @FunctionName("odd")
    public void odd(
            @EventHubTrigger(name = "in", eventHubName = "odd", connection = "Hub", cardinality = Cardinality.ONE)
                    String body,
            @BindingName("Properties") Map<String, Object> properties,
            @BindingName("EnqueuedTimeUtc") Date time,
            ExecutionContext context) {
        Seen.add(context, properties, time);
    }
}
